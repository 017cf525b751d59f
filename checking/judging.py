"""Judges a function by a battery: finds its faults, shrinks their inputs, and names them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .cases import Battery, Case
from .comparing import AGREES, conformed, distance
from .contracts import Contract, supply
from .conventions import find_convention, translated
from .faults import Fault, fault_in_value, faults_of
from .running.calls import Caller, Outcome, Stopped
from .supervising import entries_of
from .verdicts import Finding, Kind, Verdict

Run = Callable[[Sequence[Case]], list[Outcome]]
TURNS = 3  # draws of each simpler style
WITNESSES = 4  # failures that a mistake must explain
LEAST_TO_ACCUSE = 10  # inputs: on fewer, a convention cannot be told from a fault
SAME = 1e-7
GROSS = 0.01


def judge(battery: Battery, caller: Caller) -> Verdict:
    """The one verdict, wherever the caller runs the function."""
    verdict = partial(Verdict, battery.contract.name, battery.seed)
    stop = None
    try:
        outcomes = caller([case.call for case in battery.cases])
    except Stopped as stopped:
        stop, outcomes = stopped, list(stopped.returned)
        if stop.verdict != "undecided" or len(outcomes) < LEAST_TO_ACCUSE:
            return verdict(len(battery.cases), stopped=stop)
    try:
        with np.errstate(all="ignore"):
            found = list(_findings(battery, outcomes, caller))
    except Stopped as stopped:
        return verdict(len(outcomes), stopped=stopped)
    findings = tuple(sorted(found, key=lambda finding: list(Kind).index(finding.kind)))
    # The inputs that a slow function got through can show that it is wrong, but never that it is right.
    if stop and not (findings and findings[0].kind is Kind.WRONG):
        return verdict(len(outcomes), stopped=stop)
    return verdict(len(outcomes), findings)


def _findings(battery: Battery, outcomes: list[Outcome], caller: Caller) -> Iterator[Finding]:
    contract, cases = battery.contract, battery.cases[: len(outcomes)]
    faults = _by_kind(contract, cases, outcomes)

    def run(cases: Sequence[Case]) -> list[Outcome]:
        return caller([case.call for case in cases])

    found = None
    is_wrong = Kind.WRONG in faults
    if is_wrong:
        try:
            found = find_convention(contract, cases, outcomes, caller)
        except (
            Stopped
        ) as stop:  # a call that plainly fails under another convention leaves the fault as it is
            if stop.verdict == "undecided" or stop.doubtful:
                cause = f"the results differ, perhaps only by a convention, but {stop.cause}"
                raise Stopped("undecided", cause) from None
    if found:
        convention, outcomes = found
        finding = _finding(battery, faults[Kind.WRONG], run)
        kind = Kind.WRONG if finding.mistake else Kind.CONVENTION
        yield replace(finding, kind=kind, convention=convention.name, stated=convention.stated)
        faults = _by_kind(contract, cases, outcomes)
        is_wrong = kind is Kind.WRONG or Kind.WRONG in faults
        faults.pop(kind, None)
        run = partial(translated, convention, caller)
    elif values := faults.get(Kind.WRONG) or faults.get(Kind.FRAGILE):
        with suppress(Stopped):
            if finding := _state(contract, cases, values, run):
                yield finding
                faults = {kind: faults[kind] for kind in faults.keys() & {Kind.CHANGES_ARGUMENT}}
    if is_wrong:
        faults.pop(Kind.FRAGILE, None)  # it is most likely the same fault
    if overwriting := faults.pop(Kind.STATE, None):
        yield replace(_described(overwriting[0]), before=_previous(cases, overwriting[0].case)[-1].call)
    for alike in faults.values():
        yield _finding(battery, alike, run)


def _by_kind(
    contract: Contract, cases: Sequence[Case], outcomes: Sequence[Outcome]
) -> dict[Kind, list[Fault]]:
    faults: dict[Kind, list[Fault]] = {}
    for case, outcome in zip(cases, outcomes, strict=True):
        for fault in faults_of(contract, case, outcome):
            faults.setdefault(fault.kind, []).append(fault)
    return faults


def _previous(cases: Sequence[Case], case: Case) -> Sequence[Case]:
    return cases[: next(index for index, other in enumerate(cases) if other is case)]


def _state(contract: Contract, cases: Sequence[Case], faults: list[Fault], run: Run) -> Finding | None:
    """State is to blame if the inputs that failed pass when each comes first."""
    earlier = _previous(cases, faults[0].case)
    if not earlier:
        return None
    fault = faults[0]
    if not any(fault_in_value(contract, one.case, run([one.case])[0]) for one in (fault, faults[-1])):
        for before in earlier[::-1][:12]:
            if again := fault_in_value(contract, fault.case, run([before, fault.case])[1]):
                cause = "is right on this input, but not after another call: it keeps state"
                return replace(_described(again), kind=Kind.STATE, cause=cause, before=before.call)
        cause = "is right on this input, but not after other calls: it keeps state"
        return replace(_described(fault), kind=Kind.STATE, cause=cause, replayable=False)
    return None


def _finding(battery: Battery, faults: list[Fault], run: Run) -> Finding:
    finite = [one for one in faults if _symptom(one)[-1]] or faults
    fault = next((one for one in finite[:WITNESSES] if _remark(battery.contract, one)), finite[0])
    if fault.kind is Kind.FRAGILE:
        fault = max(faults, key=lambda one: one.error > GROSS)  # the first that shows how bad it gets
    with suppress(Stopped):
        while simpler := _simpler(battery, fault, run):
            fault = simpler
    finding = _described(fault)
    if fault.kind not in (Kind.WRONG, Kind.FRAGILE):
        return finding
    finding = replace(finding, remark=_remark(battery.contract, fault))
    law = next(
        (other for other in faults if other.case.law and other.broken and other.kind is Kind.WRONG), None
    )
    # A law is broken only if the input that it started from passed.
    if law and not fault.case.law and not any(other.case is battery.base for other in faults):
        finding = replace(finding, cause=f"{finding.cause}, and {law.cause}")
    # Mistakes coincide on the smallest inputs, so the witnesses are spread over the ordinary ones.
    easy = [
        one for one in faults if not one.case.is_hard and one.case.noise < SAME**2 and one.case.style.size < 8
    ]
    mistakes = _mistakes(battery, [fault, *easy[:: len(easy) // WITNESSES + 1]])
    mistake = next(mistakes, None)
    if battery.only and next(mistakes, None):
        mistake = None  # the inputs that were given cannot tell the two apart
    return replace(finding, mistake=mistake)


def _remark(contract: Contract, fault: Fault) -> str | None:
    if not (fault.broken and contract.remark):
        return None
    got = conformed(fault.outcome.value, fault.case.expected, [])
    return supply(contract.remark, {**fault.case.values, "got": got, "expected": fault.case.expected})


def _simpler(battery: Battery, fault: Fault, run: Run) -> Fault | None:
    """Shrinks the style, not the values, so that hypotheses hold and a class shares the exact answers."""
    for style in fault.case.style.simpler():
        turns = range(1 if style.size > 16 else TURNS)
        cases = [case for turn in turns if (case := battery.case(style, turn))]
        found = _by_kind(battery.contract, cases, run(cases)).get(fault.kind, []) if cases else []
        # A degenerate input may fail in another way, which would hide the first.
        if alike := [one for one in found if _symptom(one) == _symptom(fault)]:
            return min(alike, key=lambda one: entries_of(one.case.call))
    return None


def _symptom(fault: Fault) -> tuple[object, ...]:
    value = fault.outcome.value
    return (
        fault.broken,
        fault.error > GROSS,
        bool(fault.outcome.raised),
        isinstance(value, np.ndarray) and np.isfinite(value).all(),
    )


def _described(fault: Fault) -> Finding:
    case, outcome = fault.case, fault.outcome
    finding = Finding(
        fault.kind, fault.cause, case.call, str(case.style), file=outcome.file, line=outcome.line
    )
    finding = replace(finding, replayable=case.call.layout == "contiguous" and not case.planted)
    if fault.kind not in (Kind.WRONG, Kind.FRAGILE):
        return finding
    return replace(finding, expected=case.expected, got=outcome.value)


def _mistakes(battery: Battery, faults: list[Fault]) -> Iterator[str]:
    """The declared mistakes that give what the function gave, on each of these inputs where they can."""
    compared = [fault for fault in faults if fault.broken]
    for name in battery.contract.mistake_names if compared else ():
        # A mistake that only loses accuracy is right on an ordinary input.
        if faults[0].kind is Kind.FRAGILE and not _is_right_at_base(battery, name):
            continue
        results = ((fault, battery.mistaken(name, fault.case)) for fault in compared)
        matches = (_explains(mistaken, fault) for fault, mistaken in results if mistaken is not None)
        if next(matches, False) and all(matches):
            yield name


def _is_right_at_base(battery: Battery, mistake: str) -> bool:
    base = battery.base
    mistaken = base and battery.mistaken(mistake, base)
    return base is not None and mistaken is not None and distance(mistaken, base.expected) <= SAME


def _explains(mistaken: Any, fault: Fault) -> bool:
    """Rounding errors are never the same twice, so those need only be of one size."""
    got, expected = conformed(fault.outcome.value, mistaken, []), fault.case.expected
    if distance(got, mistaken) <= SAME:
        return fault.kind is Kind.WRONG or distance(got, mistaken) < distance(got, expected) / 100
    if fault.kind is Kind.WRONG or fault.broken != AGREES or not fault.case.style.offset:
        return False
    return distance(got, expected) / 30 < distance(mistaken, expected) < distance(got, expected) * 30
