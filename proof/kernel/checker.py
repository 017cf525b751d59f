"""Checks a certificate, step by step. A Theorem cannot be made without passing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...algebra.claims import Claim
from ...algebra.errors import ShapeError
from . import facts, logic, rules
from .polynomials import Poly, Rejected
from .reading import read
from .statements import Inference, conditions
from .wellformed import is_plain

RULES = logic.TABLE | rules.TABLE | facts.TABLE


class Step(NamedTuple):
    """A rule's name, and what to apply it to: polynomials, sizes, words and tuples of these."""

    rule: str
    arguments: tuple[Any, ...]


class Certificate(NamedTuple):
    steps: tuple[Step, ...]
    entrywise: bool = False


@dataclass(frozen=True)
class Theorem:
    """A claim of one step, true at all sizes and values. Raises `Rejected` if the certificate falls short."""

    claim: Claim
    certificate: Certificate

    def __post_init__(self) -> None:
        reading = read(self.claim, self.certificate.entrywise)
        known = {conclusion for premises, conclusion in reading.hypotheses if not premises}
        for step in self.certificate.steps:
            if not is_plain(step.arguments):
                raise Rejected("a certificate holds only names, numbers, sizes and well-formed polynomials")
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


def infer(step: Step, hypotheses: tuple[Inference, ...]) -> Inference:
    """What a step needs and gives. All that it mentions must be defined."""
    try:
        if step.rule == "hypothesis":
            return hypotheses[step.arguments[0]]
        *premises, conclusion = RULES[step.rule](*step.arguments)
    except (LookupError, TypeError, ValueError, AttributeError, ShapeError) as error:
        raise Rejected(f"{step.rule} does not apply to these arguments") from error
    return Inference(
        (*conditions(_polynomials(step.arguments)), *premises, *conditions([conclusion.poly])), conclusion
    )


def _polynomials(data: tuple[Any, ...]) -> Iterator[Poly]:
    for part in data:
        yield from _polynomials(part) if isinstance(part, tuple) else [part] * isinstance(part, Poly)
