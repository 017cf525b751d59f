"""Gives a slow function more time, and spends that time on the inputs that tell the most."""

from collections.abc import Sequence
from typing import NamedTuple

from .cases import Battery, Case
from .running.calls import Call, Caller, Outcome, Stopped
from .styles import Style
from .supervising import entries_of

PASSES = 3  # each of which may take the time limit


class Trial(NamedTuple):
    cases: list[Case]  # those that were reached, in the order of the calls
    outcomes: list[Outcome]
    shortfall: Stopped | None = None  # why they are too few to call a function right


def trial_of(battery: Battery, caller: Caller) -> Trial:
    cases = battery.cases
    done, outcomes, waiting, stuck = [], [], list(cases), None
    for _ in range(PASSES):
        try:
            outcomes += caller([case.call for case in waiting]) if waiting else []
            done += waiting
            break
        except Stopped as stop:
            if stop.verdict != "undecided":
                raise
            done += waiting[: len(stop.returned)]
            outcomes += stop.returned
            waiting = waiting[len(stop.returned) :]
            if stop.during:
                stuck = stop
                waiting = [case for case in waiting if entries_of(case.call) < entries_of(stop.during)]
            essential = _essential(battery)
            waiting.sort(key=lambda case: id(case) not in essential)
    if len(done) == len(cases) or not (stuck or _essential(battery) - set(map(id, done))):
        return Trial(done, outcomes)
    cause = f"the function is slow: it got through {len(done)} of {len(cases)} inputs, too few to judge it by"
    return Trial(done, outcomes, stuck or Stopped("undecided", cause))


def persistently(caller: Caller, calls: Sequence[Call]) -> list[Outcome]:
    """With its caller given, a `Caller` that takes up the calls again where time ran out."""
    outcomes: list[Outcome] = []
    for _ in range(PASSES - 1):
        try:
            return outcomes + caller(calls[len(outcomes) :])
        except Stopped as stop:
            if stop.verdict != "undecided" or stop.during:
                raise
            outcomes += stop.returned
    return outcomes + caller(calls[len(outcomes) :])


def _essential(battery: Battery) -> set[int]:
    """By identity: an input of each style, and the closing sequence, which shows state and broken laws."""
    cases = battery.cases
    end = 0 if battery.only else next((n for n, case in enumerate(cases) if case is battery.base), len(cases))
    last = {_kind(case.style): case for case in cases[:end]}
    return set(map(id, (*last.values(), *cases[end:])))


def _kind(style: Style) -> Style:
    """Of sizes, only the least and each large one count apart."""
    return style._replace(size=1) if 0 < style.size < 8 else style
