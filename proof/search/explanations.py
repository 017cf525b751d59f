"""Puts a certificate into words."""

from ...algebra.sizes import SCALAR
from ..kernel import Theorem
from ..kernel.checker import RULES, infer
from ..kernel.polynomials import Poly
from ..kernel.reading import read
from ..kernel.statements import Statement
from .spelling import to_term

_LONGEST = 40  # terms of a polynomial that are written out
_OF_MATRICES = {">": "is positive definite", ">=": "is positive semidefinite"}


def _text(statement: Statement) -> str:
    poly, sign = statement
    if len(poly.terms) > _LONGEST:
        return f"(a sum of {len(poly.terms)} terms) {sign} 0"
    if sign in _OF_MATRICES and poly.shape != SCALAR:
        return f"{to_term(poly)} {_OF_MATRICES[sign]}"
    added = Poly(poly.shape, {key: c for key, c in poly.terms.items() if c > 0})
    return f"{to_term(added)} {sign} {to_term(added - poly)}" if added else f"{to_term(poly)} {sign} 0"


def explain(theorem: Theorem) -> list[str]:
    """A numbered line for each statement of the proof, with the rule and the lines that give it."""
    reading = read(theorem.claim, theorem.certificate.entrywise)
    numbers: dict[Statement, int] = {}
    lines = []

    def write(statement: Statement, reason: str) -> None:
        numbers[statement] = len(numbers) + 1
        lines.append(f"({len(numbers)}) {_text(statement)}   [{reason}]")

    def cite(premises: tuple[Statement, ...]) -> str:
        needed = [premise for premise in dict.fromkeys(premises) if not premise.is_evident]
        for premise in needed:
            if premise not in numbers:
                write(premise, "given, or implied by the claim being defined")
        return "".join(f", ({number})" for number in sorted(numbers[premise] for premise in needed))

    for step in theorem.certificate.steps:
        premises, conclusion = infer(step, reading.hypotheses)
        write(conclusion, (RULES[step.rule].meaning if step.rule in RULES else "given") + cite(premises))
    owed, goal = reading.goal
    how = "multiply out, entry by entry" if theorem.certificate.entrywise else "multiply out"
    reason = how + cite((*owed, goal))
    return [*lines, f"So {theorem.claim.steps[0]}   [{reason}]"]
