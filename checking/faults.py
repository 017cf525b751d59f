"""What is amiss in one call's outcome."""

from collections.abc import Iterator
from typing import NamedTuple

from .cases import Case
from .comparing import AGREES, Malformed, errors_of
from .contracts import Contract
from .running.calls import Outcome
from .verdicts import Kind

# A smaller error is rounding, as in float32, and not another answer: outright, and as a multiple of noise.
ROUNDING = 3e-5
SINGLE_PRECISION = 2e9


class Fault(NamedTuple):
    kind: Kind
    cause: str
    case: Case
    outcome: Outcome
    broken: str | None = None  # the property, if a value was returned and compared
    error: float = 0


def faults_of(contract: Contract, case: Case, outcome: Outcome) -> Iterator[Fault]:
    if outcome.changed:
        yield Fault(
            Kind.CHANGES_ARGUMENT, f"changes its argument {', '.join(outcome.changed)}", case, outcome
        )
    if outcome.overwrote:
        yield Fault(Kind.STATE, "overwrites the result of the call before", case, outcome)
    if fault := fault_in_value(contract, case, outcome):
        yield fault


def fault_in_value(contract: Contract, case: Case, outcome: Outcome) -> Fault | None:
    if outcome.raised:
        if case.call.layout == "read-only" and "read-only" in outcome.raised:
            return Fault(Kind.CHANGES_ARGUMENT, "writes to an argument that is read-only", case, outcome)
        return Fault(Kind.WRONG, f"raises {outcome.raised}", case, outcome)
    try:
        errors = errors_of(contract, outcome.value, case.expected, case.values)
    except Malformed as form:
        return Fault(Kind.WRONG, str(form), case, outcome)
    for name, error in errors.items():
        tolerance = case.tolerances.get(name, case.tolerance)
        if not error <= tolerance:
            rounding = max(ROUNDING, case.noise * SINGLE_PRECISION) if case.tolerances else 0
            if case.is_hard or error < rounding:
                how = f" by {error:.2g}, where {tolerance:.2g} is allowed" if tolerance and error > 0 else ""
                cause = f"loses accuracy where the taught methods keep it: it misses “{name}”{how}"
                return Fault(Kind.FRAGILE, cause, case, outcome, name, error)
            if case.law:
                return Fault(Kind.WRONG, f"breaks the property “{case.law}”", case, outcome, name)
            cause = "disagrees with the derived result" if name == AGREES else f"breaks the property “{name}”"
            return Fault(Kind.WRONG, cause, case, outcome, name)
    return None
