"""Checks a certificate, step by step. A Theorem cannot be made without passing."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from flint import fmpq

from ...algebra.claims import Claim
from ...algebra.errors import ShapeError
from ...algebra.sizes import SCALAR, Size
from ...algebra.terms import Dimension, Symbol
from . import facts, logic, rules
from .polynomials import Poly, Rejected, of_word
from .reading import read
from .statements import Inference, conditions

RULES = logic.TABLE | rules.TABLE | facts.TABLE
_GRANTS = {  # for each partial operation: what it takes for granted, and the qualifiers that already say so
    "inverse": ("is invertible", {"invertible", "posdef", "rotation", "orthonormal", "nonzero", "positive"}),
    "reciprocal": ("has no zero entry", set()),
    "sqrt": ("is not negative", {"positive"}),
    "log": ("is positive", {"positive"}),
    "tan": ("is not an odd multiple of pi/2", set()),
}


class Step(NamedTuple):
    """A rule's name, and what to apply it to: polynomials, sizes, words and tuples of these."""

    rule: str
    arguments: tuple[Any, ...]


class Certificate(NamedTuple):
    steps: tuple[Step, ...]
    entrywise: bool = False


@dataclass(frozen=True)
class Theorem:
    """A claim of one step that holds for all sizes and values. Raises `Rejected` unless the certificate shows it."""

    claim: Claim
    certificate: Certificate

    def __post_init__(self) -> None:
        reading = read(self.claim, self.certificate.entrywise)
        known = {conclusion for premises, conclusion in reading.hypotheses if not premises}
        for step in self.certificate.steps:
            premises, conclusion = infer(step, reading.hypotheses)
            if not all(premise in known or premise.is_evident for premise in premises):
                raise Rejected(f"a premise of {step.rule} has not been shown")
            known.add(conclusion)
        owed, goal = reading.goal
        if not all(statement in known or statement.is_evident for statement in (*owed, goal)):
            raise Rejected("the steps do not reach the goal")

    @property
    def facts(self) -> tuple[str, ...]:
        """The classical facts that the proof takes on trust."""
        used = (facts.TABLE[step.rule] for step in self.certificate.steps if step.rule in facts.TABLE)
        return tuple(dict.fromkeys(fact.meaning for fact in used))

    @property
    def conditions(self) -> tuple[str, ...]:
        """What the claim takes for granted by being defined, beyond what its declarations say."""
        found = []
        for term, operation in read(self.claim, self.certificate.entrywise).granted:
            phrase, implied_by = _GRANTS[operation]
            if isinstance(term, Symbol) and term.qualifiers & implied_by or isinstance(term, Dimension):
                continue
            if any(isinstance(part, Symbol | Dimension) for part in term.walk()):
                found.append(
                    f"{term} {'is not zero' if operation == 'inverse' and term.shape == SCALAR else phrase}"
                )
        return tuple(dict.fromkeys(found))


def infer(step: Step, hypotheses: tuple[Inference, ...]) -> Inference:
    """What a step needs and gives. All that it mentions must be defined."""
    try:
        if step.rule == "hypothesis":
            return hypotheses[step.arguments[0]]
        mentioned = list(_polynomials(step.arguments))
        *premises, conclusion = RULES[step.rule](*step.arguments)
    except (LookupError, TypeError, ValueError, AttributeError, ShapeError) as error:
        raise Rejected(f"{step.rule} does not apply to these arguments") from error
    return Inference((*conditions(mentioned), *premises, *conditions([conclusion.poly])), conclusion)


def _polynomials(data: Any) -> Iterator[Poly]:
    """Each polynomial in a step's arguments, once it is seen to be well shaped."""
    if type(data) is tuple:
        for part in data:
            yield from _polynomials(part)
    elif type(data) is Poly:
        for (monomial, word), c in data.terms.items():
            if not (
                type(c) in (int, fmpq)
                and c != 0
                and all(atom.shape == SCALAR and type(k) is int for atom, k in monomial)
                and all(a.shape.columns == b.shape.rows for a, b in pairwise(word))
                and all(letter.shape != SCALAR for letter in word)
                and of_word(word, data.shape.rows).shape == data.shape
                and not (word and data.shape == SCALAR)
            ):
                raise Rejected("a polynomial is malformed")
        yield data
    elif type(data) not in (str, Size):
        raise Rejected("a certificate holds only plain data")
