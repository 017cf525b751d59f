"""What shows that a failing line was meant to follow, and is no assumption or use of an unread fact."""

import re
from collections.abc import Iterator
from contextlib import suppress
from time import process_time
from typing import NamedTuple

from ..algebra.claims import Claim, Relation
from ..algebra.errors import InputError
from ..algebra.terms import Apply, Dimension, Named, Symbol, Term, UnknownTerm
from ..proof.prover import counterexample
from ..proof.repairs import Repair, repairs
from .findings import Role
from .meaning.cases import Attempt, Case
from .meaning.naming import UNKNOWN_VALUE
from .meaning.plans import Footing
from .meaning.shaping import ROUNDED

_TELLING = ("sign", "transpose", "order", "constant", "power")  # the others look like the use of a fact
_MOST_STRANGERS = 2  # symbols that only one side has, outside a chain


class Evidence(NamedTuple):
    attempt: Attempt
    repair: Repair | None = None
    is_strong: bool = False
    may_be_left: bool = False


def evidence_against(case: Case, failed: list[Attempt], seconds: float) -> Evidence | None:
    deadline, weak, may_use_fact = process_time() + seconds, None, False
    for attempt in failed:
        claim, doubts = attempt.meaning.claim, attempt.meaning.doubts
        if claim.steps[0].sign != "=" or ROUNDED in doubts or not _may_accuse(case, attempt):
            continue
        every = list(_repairs(claim, deadline))
        found = [each for each in every if _counts(case, attempt, each)]
        may_use_fact |= bool(claim.symbols) and any(map(_is_trivial, every))  # as P^2 for P does
        may_be_left = any(each.side == "left" for each in found)
        if strong := [each for each in found if each.slip.kind in _TELLING and not _is_trivial(each)]:
            return Evidence(attempt, strong[0], True, may_be_left)
        if not weak and found:
            weak = Evidence(attempt, found[0], False, may_be_left)
    bare = (Evidence(each, may_be_left=True) for each in failed[::-1] if _is_closed(case, each))
    return weak or (None if may_use_fact else next(bare, None))


def _may_accuse(case: Case, attempt: Attempt) -> bool:
    claim = attempt.meaning.claim
    if attempt.footing is Footing.LINE_BEFORE:
        return case.cues.is_led_to and set().union(*map(_symbols, claim.givens)) == _symbols(claim.steps[0])
    left, right = map(_names, claim.steps[0].terms)
    return len(left ^ right) <= _MOST_STRANGERS or case.role is Role.STEP


def _repairs(claim: Claim, deadline: float) -> Iterator[Repair]:
    with suppress(InputError, UnknownTerm, RecursionError):
        for step in claim.split():
            if claim.steps[1:] and not counterexample(step, (deadline - process_time()) / 4):
                continue
            yield from repairs(step, deadline - process_time())
            return


def _is_trivial(repair: Repair) -> bool:
    """Whether the repaired line would only repeat its other side, a definition or a hypothesis."""
    claim, step = repair.verdict.claim, repair.verdict.step
    assert claim and step
    sides = _loosely(step)
    return len(sides) == 1 or any(sides == _loosely(each) for each in claim.givens)


def _loosely(relation: Relation) -> set[str]:
    """Its sides, however their products are bracketed."""
    return {re.sub("[()]", "", str(side.bare)) for side in (relation.left, relation.right)}


def _names(term: Term) -> set[Term]:
    return {part for part in term.walk() if isinstance(part, Symbol | Dimension)}


def _has_kin(attempt: Attempt) -> bool:
    """Whether two of its symbols, such as x and x_1, may be related in a way that was not read."""
    symbols = {symbol.name for symbol in attempt.meaning.claim.symbols}
    stems = [letter.stem for name, letter in attempt.meaning.letters.items() if name in symbols]
    return len(set(stems)) < len(stems)


def _counts(case: Case, attempt: Attempt, repair: Repair) -> bool:
    claim, slip, doubts = attempt.meaning.claim, repair.slip, attempt.meaning.doubts
    step, is_trivial, is_telling = claim.steps[0], _is_trivial(repair), repair.slip.kind in _TELLING
    is_step = case.role is Role.STEP
    if doubts and (is_trivial or slip.kind not in ("sign", "constant", "transpose", "power")):
        return False
    if set(doubts) - {UNKNOWN_VALUE} and slip.kind not in ("sign", "constant"):
        return False
    if slip.kind == "transpose" and {slip.old, slip.new} & set(step.terms) and not is_step:
        return False  # the whole may be symmetric
    if attempt.footing is Footing.LINE_BEFORE:
        is_solved = any(isinstance(side, Symbol) for side in step.terms)
        return (
            not is_trivial
            and (is_telling or is_solved and not case.cues.is_explained)
            and not (isinstance(slip.old, Symbol) and slip.old in step.terms)
        )
    if case.is_restating:
        is_rescaled = (
            slip.old in step.terms
            or slip.new in step.terms
            or (slip.kind == "constant" and slip.term.bare == slip.new)
        )
        return (
            repair.side == "right"
            and not is_trivial
            and bool(claim.symbols)
            and not (is_rescaled and slip.kind != "sign")
            and (is_telling or not case.cues.is_explained)
        )
    if not is_telling:
        is_stranger = (
            slip.kind == "neighbour"
            and isinstance(slip.old, Symbol)
            and not all(slip.old in side.symbols for side in step.terms)
        )
        is_set = not all(map(_names, step.terms))
        return (is_step or not is_trivial) and not (
            case.cues.is_explained
            or is_set
            or (_has_kin(attempt) and is_stranger)
            or (is_stranger and is_trivial)
        )
    if is_trivial:
        return (
            is_step and case.is_in_chain and slip.kind in ("sign", "constant") and not case.cues.is_explained
        )
    return is_step or all(map(_names, step.terms)) or not claim.symbols


def _symbols(relation: Relation) -> set[Symbol]:
    return {symbol for side in relation.terms for symbol in side.symbols}


def _is_closed(case: Case, attempt: Attempt) -> bool:
    """Whether nothing outside the line could make it true: it is of numbers, or has no other symbols."""
    claim = attempt.meaning.claim
    step = claim.steps[0]
    if (
        attempt.meaning.doubts
        or step.sign != "="
        or attempt.footing is Footing.LINE_BEFORE
        or case.is_restating
    ):
        return False
    if not claim.symbols:
        has_names = any(isinstance(part, Named | Dimension) for side in step.terms for part in side.walk())
        return any(side.parts for side in step.terms) and (
            not has_names or case.role is Role.STEP and not case.cues.is_explained
        )
    left, right = map(_names, step.terms)
    is_slope = isinstance(step.left, Apply) and step.left.operation in ("grad", "deriv", "jac")
    is_alike = left == right or (is_slope and bool(right) and right <= left)
    return case.role is Role.STEP and is_alike and not case.cues.is_explained and not _has_kin(attempt)
