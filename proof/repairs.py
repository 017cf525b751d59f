"""Finds the slip that makes a false step true. Edits are tried on a few values, and only survivors judged."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from ..algebra.claims import Claim
from ..algebra.errors import InputError
from ..algebra.slips import Slip, slips
from ..algebra.terms import Term
from .prover import SECONDS, judge
from .refutation.hunts import Hunt
from .refutation.relations import TrialResult
from .verdicts import HOLDING, Verdict

_POINTS = 3
_SIGNS = {"add": "+", "sub": "−"}


class Repair(NamedTuple):
    side: Literal["left", "right"]
    slip: Slip
    verdict: Verdict  # on the step as repaired

    def __str__(self) -> str:
        slip, where = self.slip, " on the left" * (self.side == "left")
        operations = [getattr(each, "operation", "") for each in (slip.new, slip.old)]
        if slip.kind == "sign" and set(operations) == set(_SIGNS) and slip.new.parts == slip.old.parts:
            new, old = map(_SIGNS.get, operations)
            return f"this holds with {new} for {old} before {slip.old.parts[1]}{where}"
        return f"this holds with {slip.new} for {slip.old}{where}"


def repairs(claim: Claim, seconds: float = SECONDS, fixed: Collection[Term] = ()) -> Iterator[Repair]:
    """The edits after which a claim's one step holds: first of its right side, then of its left."""
    [step], hunt = claim.steps, Hunt(claim, seconds)
    with hunt:
        drawn = islice(hunt.points(hunt.planner.glance(True, False, True)), 4 * _POINTS)
        points = list(islice(filter(hunt.fails, drawn), _POINTS))
    names = (*step.left.walk(), *step.right.walk())
    for side in ("right", "left") if points else ():
        for slip in slips(getattr(step, side), names, fixed):
            if hunt.seconds_left < 0:
                return
            with suppress(InputError):
                edited = replace(step, **{side: slip.term})
                with hunt:
                    comparer = Hunt(replace(claim, steps=(edited,)), hunt.seconds_left).comparer
                    outcomes = (comparer.at(point).outcome for point in points)
                    survives = all(outcome is TrialResult.HOLDS for outcome in outcomes)
                if survives:
                    verdict = judge(replace(claim, steps=(edited,)), hunt.seconds_left / 2)
                    if verdict.standing in HOLDING:
                        yield Repair(side, slip, verdict)
