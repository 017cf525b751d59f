"""Tries a relation at a point, at whatever precision it takes to tell its sides apart."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from flint import acb_mat, arb, ctx, fmpq_mat

from ...algebra.claims import Relation
from ...algebra.evaluation.programs import Program
from ...algebra.exact.duals import Point
from ...algebra.exact.failures import Imprecise, TooLarge, Undefined
from ...algebra.exact.matrices import Matrix, height, is_zero, subtract
from ...algebra.exact.scalars import sign

BASE_PRECISION = 1024
MAX_PRECISION = 2**16
ALLOWED_SIGNS = {"=": {0}, "!=": {-1, 1}, "<=": {-1, 0}, "<": {-1}, ">=": {0, 1}, ">": {1}}
STRICT = ("<", ">", "!=")  # these fail where the sides meet


class TrialResult(Enum):
    HOLDS = auto()
    FAILS = auto()
    TIE = auto()  # the sides must differ, yet they agree to the last bit computed
    BLURRED = auto()  # no precision within the limit settles it
    UNDEFINED = auto()
    TOO_LARGE = auto()


class Trial(NamedTuple):
    outcome: TrialResult
    sides: tuple[Matrix, ...] = ()
    failure: Undefined | TooLarge | None = None


def span(values: Iterable[Matrix]) -> int:
    """The bits of the longest rational, or of the most extreme magnitude, among these values."""
    longest = 0
    for value in values:
        if type(value) is fmpq_mat:
            longest = max(longest, height(value))
            continue
        for entry in value.entries():
            if not entry.contains(0):
                mantissa, exponent = entry.abs_upper().man_exp()
                longest = max(longest, abs(int(exponent) + mantissa.bit_length()))
    return longest


def precision_for(bits: int) -> int:
    """Enough to tell an irrational from any fraction of so many bits that one might pass off for it."""
    return max(BASE_PRECISION, 5 * bits + 512)


class Comparer:
    """A relation, compiled. `given_bits` is the span of the hypotheses' constants."""

    def __init__(self, relation: Relation, given_bits: int = 0) -> None:
        self.relation = relation
        self.program = Program([relation.left, relation.right])
        self._given_bits = given_bits

    @cached_property
    def _left(self) -> Program:
        return Program([self.relation.left])

    def gap(self, point: Point) -> Matrix:
        return subtract(*self.program.run(point))

    def left_at(self, point: Point) -> Matrix | None:
        try:
            return self._left.run(point)[0]
        except (Undefined, TooLarge):
            return None

    def surely_holds(self, point: Point) -> bool:
        """With no benefit of the doubt, as a hypothesis must."""
        try:
            return self._decide(self.gap(point)) is True
        except (Undefined, TooLarge):
            return False

    def _decide(self, gap: Matrix) -> bool | None:
        if self.relation.sign in ("=", "!="):
            return None if (zero := is_zero(gap)) is None else zero == (self.relation.sign == "=")
        return None if (found := sign(gap[0, 0])) is None else found in ALLOWED_SIGNS[self.relation.sign]

    def at(self, point: Point) -> Trial:
        """A ball that contains 0 is never a difference, and is agreement only once it is very narrow."""
        try:
            trial, wanted = self._attempt(point)
            for _ in range(2):
                if trial.outcome is not TrialResult.BLURRED or wanted > MAX_PRECISION:
                    break
                with ctx.workprec(wanted):
                    trial, wanted = self._attempt(point)
        except Undefined as failure:
            return Trial(TrialResult.UNDEFINED, failure=failure)
        except TooLarge as failure:
            return Trial(TrialResult.TOO_LARGE, failure=failure)
        return trial

    def _attempt(self, point: Point) -> tuple[Trial, int]:
        """The trial at the current precision, and the precision to try next."""
        try:
            slots = self.program.trace(point)
        except Imprecise as failure:
            return Trial(TrialResult.BLURRED, failure=failure), 3 * ctx.prec
        sides = tuple(slots[output] for output in self.program.outputs)
        gap = subtract(*sides)
        if (holds := self._decide(gap)) is not None:
            return Trial(TrialResult.HOLDS if holds else TrialResult.FAILS, sides), 0
        bits = max(self._given_bits, span(slots[1:]))
        entries = (gap.real if type(gap) is acb_mat else gap).entries()
        if max(entry.rad() for entry in entries) < arb(2) ** -(3 * bits + 256):
            may_tie = 0 in ALLOWED_SIGNS[self.relation.sign]
            return Trial(TrialResult.HOLDS if may_tie else TrialResult.TIE, sides), 0
        return Trial(TrialResult.BLURRED), max(precision_for(bits), 2 * ctx.prec)
