"""Judges a file of answers by spot checks in SymPy. It is given our reader, which reads more than its own."""

import json
import sys
from pathlib import Path

from sympy_spot_checks import differ

from workings.algebra.errors import InputError, ShapeError
from workings.algebra.scope import Scope
from workings.algebra.symbolic import to_sympy


def verdict(row):
    scope = Scope(row["let"], undeclared_are_real=True)
    key = scope.read(row["key"])
    try:
        answer = scope.read_answer(row["answer"], key.shape)
    except InputError as error:
        return "different" if isinstance(error, ShapeError) else "unreadable"
    if answer.shape != key.shape:
        return "different"
    symbols = list(dict.fromkeys((*scope.symbols, *answer.symbols)))
    return {True: "different", False: "same", None: "undecided"}[
        differ(to_sympy(key), to_sympy(answer), symbols)
    ]


for line in Path(sys.argv[1]).read_text("utf-8").splitlines():
    row = json.loads(line)
    print(json.dumps({"id": row["id"], "verdict": verdict(row)}))
