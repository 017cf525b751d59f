"""Finds closed forms and writes their working. `proof` judges every line, but not how the lines fit.

`finding`, `equations` and `optima` each do one kind of task, with `derivatives` and `linear`.
`tidying/` makes their results short, `working` has the lines checked, and `code/` writes them as programs.
"""
