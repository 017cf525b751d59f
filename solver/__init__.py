"""Finds closed forms and writes their working. Nothing here is trusted: `proof` judges every line.

`finding`, `equations` and `optima` each do one kind of task, with `derivatives` and `linear`.
`tidying/` makes their results short, `working` has the lines checked, and `code/` writes them as programs.
"""
