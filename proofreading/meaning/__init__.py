"""What undeclared formulas mean, and what each rests on.

`tokens`, `letters` and `spelling` turn a side into one of the `expressions`, with the reader's grammar.
`hints` and `kinds` say what each name is likely to be, and `inference` finds the likeliest choice whose
shapes fit. `argument` knows what is in force at each line, and `cases` states the claims that it may make.
"""
