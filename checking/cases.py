"""Makes a contract's inputs from a seed, each with its right answer and the tolerances that it earns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..algebra.errors import InputError
from .comparing import Malformed, as_result, conformed, distance, errors_of
from .contracts import Contract, Expected, Function, Law, supply
from .inputs import Draw, Redraw
from .running.calls import Arguments, Call
from .styles import SCHEDULE, Style

EPS = float(np.finfo(float).eps)
LEAST_TOLERANCE = 1e-10
LEAST_IN_ODD_UNITS = 1e-7  # where sizes are mixed, a stable method's error follows the largest
MARGIN = 1000  # a result may be this many times less accurate than the worst of the taught methods
BREAKDOWN = 0.05  # an input that needs a wider tolerance is held against nobody
WELL_CONDITIONED = 2e-12  # the most noise on an input that counts as such
FAR = 1e6
ATTEMPTS = 12
TWINS = 8
NUDGE = 2**-18  # too small for `allclose` to see
LEAST_CASES = 3
UNDEFINED = (Redraw, Malformed, np.linalg.LinAlgError, ArithmeticError)


@dataclass(frozen=True)
class Case:
    """Plain data."""

    style: Style
    call: Call
    values: Mapping[str, Any]  # the arguments, and the facts that judge a result
    expected: Any
    tolerances: Mapping[str, float]
    tolerance: float  # for any other property
    noise: float = 0  # the worst error of the taught methods
    law: str | None = None  # the invariance that made this case from an earlier one
    attempt: int = 0  # which draw of its turn it was
    planted: bool = False  # it was drawn with more than its arguments, such as the true warp
    mistaken: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def is_hard(self) -> bool:
        return self.style.offset >= FAR or self.noise > WELL_CONDITIONED


@dataclass
class Battery:
    """All that a function is tried on. Make it once, and judge any number of functions by it."""

    contract: Contract
    seed: int = 0
    only: Sequence[Mapping[str, Any]] = ()  # these inputs, in place of drawn ones
    _made: dict[tuple[Style, int], Case | None] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self.cases = [*map(self._given, self.only)] or [*self._scheduled(), *self._related()]
        if len(self.cases) < LEAST_CASES and not self.only:
            raise InputError(
                f"{self.contract.name}: found no inputs that meet the hypotheses and at which the answer is"
                " defined and can be computed in floats"
            )

    @property
    def base(self) -> Case | None:
        """The input from which the laws start."""
        return self.case(Style(4, "real"), len(SCHEDULE))

    def case(self, style: Style, turn: int) -> Case | None:
        if (style, turn) not in self._made:
            self._made[style, turn] = draw_case(self.contract, style, self.seed, turn)
        return self._made[style, turn]

    def mistaken(self, name: str, case: Case) -> Any:
        """What a declared mistake gives, or None. It is kept for the next function that fails here."""
        if name not in case.mistaken:
            case.mistaken[name] = None
            with suppress(*UNDEFINED), np.errstate(all="ignore"):
                result = as_result(mistaken_answer(self.contract, name, case))
                if case.expected is not None and np.isfinite(
                    distance(conformed(result, case.expected, []), case.expected)
                ):
                    case.mistaken[name] = result
        return case.mistaken[name]

    def _given(self, values: Mapping[str, Any]) -> Case:
        if missing := [name for name in self.contract.parameters if name not in values]:
            raise InputError(f"{self.contract.name}: the input has no {', '.join(missing)}")
        values = {
            name: np.array(value) if isinstance(value, list) else value for name, value in values.items()
        }
        if case := make_case(self.contract, Style(), values, Draw(Style(), self.seed)):
            return case
        raise InputError(
            f"{self.contract.name}: on this input the answer is undefined, or a taught method breaks down"
        )

    def _scheduled(self) -> Iterator[Case]:
        count = min(self.contract.count or len(SCHEDULE), len(SCHEDULE))
        for turn in range(count):
            if case := self.case(SCHEDULE[turn * len(SCHEDULE) // count], turn):
                yield case

    def _related(self) -> Iterator[Case]:
        """One input twice, then the same with one argument at a time changed, then under each law."""
        if not (base := self.base):
            return
        contract, style = self.contract, base.style
        draw = Draw(style, self.seed, len(SCHEDULE) + 1)
        yield from (base, replace(base))
        if contract.independent and base.expected is not None and not base.planted:
            yield from self._one_at_a_time(base, draw)
        for law in contract.laws:
            if case := make_case(contract, style, changed_by(law, base, draw)[0], draw, law.statement):
                yield case
        if contract.free and (whole := self.case(Style(5), len(SCHEDULE))):
            yield whole
            yield from self._lookalikes(whole, draw)

    def _lookalikes(self, case: Case, draw: Draw) -> Iterator[Case]:
        """Each differs so little from the one before that a cache keyed by a sum, or by a part, shows."""
        arguments, free = case.call.arguments, self.contract.free
        exchanged = {name: _exchanged(arguments[name]) for name in free}
        nudged = {name: a * (1 + draw.rng.uniform(0, NUDGE, a.shape)) for name, a in exchanged.items()}
        for change in [*({name: exchanged[name]} for name in free), nudged]:
            if changed := make_case(self.contract, case.style, arguments := arguments | change, draw):
                yield changed

    def _one_at_a_time(self, case: Case, draw: Draw) -> Iterator[Case]:
        """Each differs from the one before in a single argument, so a cache that overlooks it shows."""
        twins = []
        for twin in range(1, TWINS + 1):
            with suppress(Redraw):
                twins.append(
                    drawn(self.contract, Draw(case.style, self.seed, len(SCHEDULE), case.attempt, twin))
                )
        for name, value in case.call.arguments.items():
            others = (twin[name] for twin in twins if _interchangeable(value, twin[name]))
            for other in (other for other in others if np.any(other != value)):
                changed = make_case(self.contract, case.style, {**case.call.arguments, name: other}, draw)
                if changed:
                    yield changed
                    case, before = changed, case
                    if str(case.expected) != str(before.expected):
                        break


def draw_case(contract: Contract, style: Style, seed: int, turn: int) -> Case | None:
    if style.scope != "all" and not contract.independent:
        return None
    misses = 0
    for attempt in range(ATTEMPTS):
        draw = Draw(style, seed, turn, attempt)
        try:
            values = drawn(contract, draw)
            if style.scope != "all":
                ordinary = drawn(contract, Draw(Style(style.size, "real"), seed, turn, attempt, twin=1))
                if len(values) > len(contract.parameters):
                    return None  # what was planted would no longer be true
                values = _mixed(contract, values, ordinary, style, turn)
        except Redraw:
            continue
        if case := make_case(contract, style, values, draw):
            return replace(case, attempt=attempt, planted=len(values) > len(contract.parameters))
        if (misses := misses + 1) == 3:
            break
    return None


def _mixed(contract: Contract, styled: Arguments, ordinary: Arguments, style: Style, turn: int) -> Arguments:
    names = contract.parameters
    if not all(_interchangeable(styled[name], ordinary[name]) for name in names):
        raise Redraw
    chosen = names[turn % len(names)]
    return {
        name: (styled if (name == chosen) == (style.scope == "one") else ordinary)[name] for name in names
    }


def _exchanged(array: np.ndarray) -> np.ndarray:
    """Two unequal entries of a column change places, away from the first and last rows if they can."""
    array = array.copy()
    inner = array[1:-1] if len(array) > 3 else array
    column = max(inner.reshape(len(inner), -1).T, key=np.ptp)
    ends = [column.argmin(), column.argmax()]
    column[ends] = column[ends[::-1]]
    return array


def _interchangeable(one: Any, other: Any) -> bool:
    return isinstance(one, np.ndarray | int | float | str) and np.shape(one) == np.shape(other)


def drawn(contract: Contract, draw: Draw) -> dict[str, Any]:
    if contract.inputs:
        return contract.inputs(draw)
    assert contract.derived
    return contract.derived.draw(draw, contract.parameters)


def changed_by(law: Law, case: Case, draw: Draw) -> tuple[dict[str, Any], Function]:
    """The values after the law's change, and how the result follows."""
    change = supply(law.change, {**case.values, "draw": draw})
    altered, effect = change if isinstance(change, tuple) else (change, lambda result: result)
    return {**case.values, **altered}, effect


def make_case(
    contract: Contract, style: Style, values: Mapping[str, Any], draw: Draw, law: str | None = None
) -> Case | None:
    """None where the answer is undefined, or a taught method breaks down."""
    call = Call({name: values[name] for name in contract.parameters}, style.layout)
    formula = contract.derived
    try:
        with np.errstate(all="ignore"):
            expected = answer_by(contract, formula and formula.exactly, values)
            if isinstance(expected, Expected):
                expected, values = expected.value, {**values, **expected.facts}
            if contract.tolerance is not None:
                return Case(style, call, values, expected, {}, contract.tolerance, law=law)
            noise = _noise(contract, call.arguments, values, expected, draw.rng)
    except UNDEFINED:
        return None
    if (worst := max(noise.values(), default=0)) * MARGIN > BREAKDOWN:
        return None
    least = (
        LEAST_IN_ODD_UNITS if style.scale != 1 or style.pattern in ("uneven", "outliers") else LEAST_TOLERANCE
    )
    tolerances = {name: max(MARGIN * error, least) for name, error in noise.items()}
    return Case(style, call, values, expected, tolerances, max(MARGIN * worst, least), worst, law)


def answer_by(contract: Contract, formula: Function | None, values: Mapping[str, Any]) -> Any:
    if contract.answer:
        return supply(contract.answer, {**values, "formula": formula})
    return formula(**{name: values[name] for name in contract.parameters}) if formula else None


def mistaken_answer(contract: Contract, name: str, case: Case) -> Any:
    """In floats, as the code that makes the mistake computes it."""
    if name in contract.mistakes:
        return supply(contract.mistakes[name], {**case.values, "expected": case.expected})
    assert contract.derived
    return answer_by(contract, contract.derived.mistakes[name].in_floats, case.values)


def _noise(
    contract: Contract,
    arguments: Arguments,
    values: Mapping[str, Any],
    expected: Any,
    rng: np.random.Generator,
) -> dict[str, float]:
    """By property, the worst error of the taught methods on the input with its last bits changed.

    So it reflects both the problem's conditioning and the methods' own rounding. The reference
    has no say in it: a fault in it would excuse itself.
    """
    worst: dict[str, float] = {}
    for _ in range(2):
        shaken = {**values, **{name: _shaken(value, rng) for name, value in arguments.items()}}
        results = [supply(method, shaken) for method in contract.methods]
        if expected is not None:
            results.append(answer_by(contract, contract.derived and contract.derived.in_floats, shaken))
        for result in results:
            for name, error in errors_of(contract, as_result(result), expected, values).items():
                worst[name] = max(worst.get(name, 0), error if np.isfinite(error) else np.inf)
    return worst


def _shaken(value: Any, rng: np.random.Generator) -> Any:
    if isinstance(value, float):
        return value * (1 - EPS * rng.random())
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "fc":
        return value
    return value * (1 + rng.uniform(-2 * EPS, 2 * EPS, value.shape))
