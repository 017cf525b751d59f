"""Which points are tried on one step, and in what order. Effort is counted in work, so runs repeat."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, cycle, islice, product
from random import Random
from time import process_time

from flint import ctx, fmpq

from ...algebra.claims import Claim, Relation
from ...algebra.evaluation.failures import NearlySingular, TooLarge, Undefined
from ...algebra.evaluation.matrices import Matrix, is_zero
from ...algebra.evaluation.programs import Point, Program
from ...algebra.terms import Apply, Term
from .conditions import INVERTIBLE, Condition
from .counterexamples import Counterexample, show, show_sides
from .descent import descend
from .domains import Domain, Sizes, sides
from .draws import BITS, FAR, GENERIC, PLAIN, SHAPED, SMALL, Style
from .ranges import bare
from .relations import MAX_PRECISION, Comparer, Outcome, Trial, precision_for
from .sampling import Sampler
from .shrinking import shrink

MAX_COST = 3_000_000  # of one trial, in the units of `Program.cost`
MAX_WORK = 6_000_000  # of one phase
LARGE_SIZES = (5, 6, 7, 8, 9, 13)
_PIECEWISE = {"abs", "sqrt", "norm", "norm1", "norminf", "rownorms", "median", "rank"}

Plan = Iterable[tuple[Sizes | None, Style]]


class Hunt:
    """The search on a claim of one step. Its methods need FLINT's precision set, as `with hunt:` does."""

    def __init__(self, claim: Claim, seconds: float) -> None:
        [self.step] = claim.steps
        self.domain = Domain(claim)
        self.random = Random(0)
        self.sampler = Sampler(self.domain, self.random)
        self.outcomes: Counter[Outcome] = Counter()
        self.agreements: list[Point] = []
        self.failure: Undefined | TooLarge | None = None  # why the step last had no value
        self.doubt: str | None = None  # a reason not to pass the step, short of a counterexample
        self._unresolved = 0  # trials that a limit cut short
        self._seconds_left = seconds

    def __enter__(self) -> "Hunt":
        self._outer_precision = ctx.prec
        ctx.prec = min(MAX_PRECISION, precision_for(self.domain.given_bits))
        self._deadline = process_time() + self._seconds_left
        return self

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._outer_precision
        self._seconds_left = self._deadline - process_time()

    @cached_property
    def comparer(self) -> Comparer:
        return Comparer(self.step, self.domain.given_bits)

    @property
    def has_witness(self) -> bool:
        """Whether some point met the hypotheses and gave both sides a value."""
        return bool(self.agreements) or Outcome.TIE in self.outcomes

    @property
    def is_constant(self) -> bool:
        return not self.domain.free and not self.domain.size_names

    @property
    def has_sizes(self) -> bool:
        return self.domain.pick_sizes(range(1, 5), self.random) is not None

    def why_no_witness(self) -> str:
        if self.doubt or isinstance(self.failure, TooLarge):
            return self.doubt or str(self.failure)
        if not self.outcomes:
            return "found no values that meet the hypotheses, and could not show that there are none"
        if self.failure is None:
            return f"telling the sides apart would take more than {MAX_PRECISION:,} bits"
        return f"found no values at which both sides are defined: {self.failure}"

    def why_untested(self) -> str | None:
        """Why the agreements so far are too thin to count as a test, if they are."""
        if not self.agreements and Outcome.TIE not in self.outcomes:
            return self.why_no_witness()
        if Outcome.TIE in self.outcomes:
            return "at some values the sides agree to every digit computed, so they may be equal"
        if 2 * self._unresolved > len(self.agreements):
            return "at many values the sides are too large, or too close, to tell apart within the limits"
        sizes = {tuple(point.sizes.values()) for point in self.agreements}
        if self.domain.size_names and not self.domain.size_constraints and len(sizes) < 2:
            return f"no proof was found, and values were found at one size only: {self.evidence()}"
        if not self.is_constant and len(self.agreements) < 8:
            return f"no proof was found, and too few values were found to test it: {self.evidence()}"
        return None

    def evidence(self) -> str:
        if self.is_constant:
            return "it held in exact arithmetic or rigorous intervals"
        largest = max(max(point.sizes.values(), default=0) for point in self.agreements)
        return f"it held in {len(self.agreements)} trials" + (
            f", at sizes up to {largest}" if largest else ""
        )

    def _is_late(self) -> bool:
        if late := process_time() > self._deadline:
            self.doubt = "the search for a counterexample ran out of time"
        return late

    # ---- Plans

    def _unequal(self, least: int) -> Sizes | None:
        choices = range(least, least + len(self.domain.size_names) + 1)
        return self.domain.pick_sizes(choices, self.random, distinct=True)

    def _any_sizes(self, turn: int) -> Sizes | None:
        pick, random = self.domain.pick_sizes, self.random
        if turn % 5 == 4:
            large = LARGE_SIZES[turn // 5 % len(LARGE_SIZES)]
            return pick([large, large, large - 1, random.randint(1, large)], random)
        if turn % 11 == 10 or self.domain.size_constraints:
            named = [
                int(x.p) + d for x in self.domain.landmarks if x.q == 1 and 0 < x < 2000 for d in (0, 1, 2)
            ]
            return pick([*named, *range(1, 9)], random)
        return pick([random.randint(1, 4)] if turn % 7 == 6 else range(1, 5), random)

    @cached_property
    def _near_landmarks(self) -> list[Style]:
        marks = self.domain.landmarks or [fmpq(1)]
        marks = [sign * y for x in marks for y in (x, x, x, 1 / x, x / 2, x * x) for sign in (1, 1, -1)]
        return [Style([0, 1, *marks]), Style(marks, [fmpq(1, 10**6), fmpq(1, 100), fmpq(1, 2), 2])]

    def _varied(self, rounds: int) -> Plan:
        styles = [PLAIN, GENERIC, SMALL, FAR, *self._near_landmarks, BITS, FAR, GENERIC]
        if self.domain.size_names or any(not symbol.shape.is_scalar for symbol in self.domain.free):
            styles += SHAPED * (2 if self.domain.constraints else 1) + [PLAIN]
        for turn, style in enumerate(islice(cycle(styles), 1 if self.is_constant else rounds)):
            yield self._any_sizes(turn), style

    def _glance(self) -> Plan:
        sizes = self._unequal(2)
        yield sizes, PLAIN
        if self.is_constant:
            return
        if sizes and len(sizes) > 1:
            mirrored = {name: min(sizes.values()) + max(sizes.values()) - n for name, n in sizes.items()}
            sizes = mirrored if self.domain.allows(mirrored) else self._unequal(1)
        yield sizes, PLAIN
        if self._is_piecewise or any(symbol.qualifiers for symbol in self.domain.free):
            yield from ((self._unequal(1), style) for style in (PLAIN, PLAIN))
        if self._is_piecewise:
            yield from ((self._unequal(1), style) for style in (PLAIN, FAR, FAR))
        if self._count("tr", "det") > 2 and not self._count("grad"):
            yield self._unequal(6), PLAIN
        if self.domain.constraints or self.step.sign != "=":
            yield from ((self._unequal(2), style) for style in (SMALL, BITS, *SHAPED * 2))

    def _count(self, *operations: str) -> int:
        programs = (self.comparer.program, *(inner for _, inner in self.comparer.program.passes))
        terms = (term for program in programs for term in program.terms)
        return sum(isinstance(term, Apply) and term.operation in operations for term in terms)

    @cached_property
    def _is_piecewise(self) -> bool:
        return self._count(*_PIECEWISE) > 0

    def _points(self, plan: Plan, sampler: Sampler | None = None) -> Iterator[Point]:
        work = 0
        for sizes, style in plan:
            if work > MAX_WORK or self._is_late():
                return
            if sizes is None:
                continue
            if (cost := self.domain.cost(sizes) + self.comparer.program.cost(sizes)) > MAX_COST:
                self.failure = self.failure or TooLarge("its matrices are too large to evaluate")
            elif work == 0 or cost < MAX_WORK // 4:
                work += cost
                try:
                    if (point := (sampler or self.sampler).sample(sizes, style)) is not None:
                        yield point
                except TooLarge as failure:
                    self.failure = failure

    def _descents(
        self, objectives: Iterable[Callable[[Point], Matrix]], starts: list[Point]
    ) -> Iterator[Point]:
        for objective, start in product(objectives, starts):
            if self.comparer.program.cost(start.sizes) < MAX_COST // 300:
                entries = sum(value.nrows() * value.ncols() for value in start.values.values())
                yield from descend(self.domain, start, objective, min(300, 90 * entries), self.random)

    def _crossings(self, terms: Iterable[Term], starts: list[Point]) -> Iterator[Point]:
        """Walks towards a change of sign in each real that has kept one sign at all the starts."""
        for term in dict.fromkeys(terms):
            if term.shape.is_scalar and term.symbols:
                program = Program([term])
                signs = {_is_negative(program, start) for start in starts}
                if len(signs) == 1:
                    factor = -1 if signs.pop() else 1
                    yield from self._descents([lambda p, f=factor, g=program: g.run(p)[0] * f], starts[:2])

    # ---- Phases

    def _try(self, point: Point) -> Trial:
        trial = self.comparer.at(point)
        self.outcomes[trial.outcome] += 1
        self.failure = trial.failure or self.failure
        if trial.outcome is Outcome.HOLDS:
            self.agreements.append(point)
        elif trial.outcome is Outcome.TOO_LARGE or (trial.outcome is Outcome.BLURRED and not trial.failure):
            self._unresolved += 1
        return trial

    def _refute(self, points: Iterable[Point]) -> Counterexample | None:
        def refutes(point: Point) -> bool:
            return not self._is_late() and self.comparer.at(point).outcome is Outcome.FAILS

        for point in points:
            if self._is_late():
                break
            if self._try(point).outcome is Outcome.FAILS:
                point = shrink(self.sampler, point, refutes)
                left, right = self.comparer.at(point).sides
                return Counterexample(*self._shown(point), *show_sides(left, right, self.step.left.shape))
        return None

    def _shown(self, point: Point) -> tuple[Sizes, dict[str, Term | str]]:
        symbols = self.domain.symbols
        return point.sizes, {s.name: show(point.values[s.name], s.shape) for s in symbols}

    def glance(self) -> Counterexample | None:
        """A few points at unequal sizes, which most false claims do not survive."""
        return self._refute(self._points(self._glance()))

    def find_witness(self) -> Counterexample | None:
        """Goes on until some point is in the domain."""
        points = self._points(self._varied(1500))
        while not self.has_witness and (point := next(points, None)) is not None:
            if found := self._refute([point]):
                return found
        return None

    def scrutinise(self) -> Counterexample | None:
        """Many sizes, scales and structures; then the places where a sign changes or the sides meet."""
        is_open = self.domain.constraints or self.step.sign != "="
        rounds = 1000 if is_open else 200 if self._count("rank") else 60 if self.domain.size_names else 27
        return self._refute(chain(self._points(self._varied(rounds)), self._edges()))

    def _edges(self) -> Iterator[Point]:
        if self.is_constant:
            return
        starts = [point for point in self.agreements if max(point.sizes.values(), default=1) <= 3]
        starts = [point for point in starts if not any(map(is_zero, point.values.values()))]
        if self._is_piecewise:
            parts = (part for side in sides([self.step]) for part in side.walk())
            kinks = (
                _kink(part) for part in parts if isinstance(part, Apply) and part.operation in _PIECEWISE
            )
            yield from self._crossings(kinks, starts)
        if self.step.sign not in ("=", "!="):
            factor = 1 if self.step.sign.startswith(">") else -1
            yield from self._descents([lambda point: self.comparer.gap(point) * factor], starts[:8])
        if self.step.sign in ("<", ">", "!="):
            claim = self.domain.claim
            meeting = Domain(
                replace(claim, givens=(*claim.givens, Relation(self.step.left, "=", self.step.right)))
            )
            yield from self._points(self._varied(100), Sampler(meeting, self.random))

    def find_narrowing(self, new: list[Condition]) -> Counterexample | None:
        """A generic point where the left side has a value and the right, which needs `new`, has none."""

        def narrows(point: Point) -> bool:
            return (
                self.comparer.at(point).outcome is Outcome.UNDEFINED
                and self.comparer.left_at(point) is not None
            )

        names, starts = self.domain.size_names, []
        orders = (dict(zip(names, sizes, strict=True)) for sizes in product((1, 2, 3), repeat=len(names)))
        every = list(filter(self.domain.allows, islice(orders, 81)))
        signed = [condition.term for condition in new if condition.need != INVERTIBLE]
        styles = [GENERIC, FAR, self._near_landmarks[1]] if signed else [GENERIC]
        few = len(every) < 4 or self.domain.constraints
        rounds = 1 if self.is_constant else 24 if signed or self.domain.constraints else 6 if few else 2
        rounds *= (
            bool(names) or bool(signed) or any(s.qualifiers for s in self.domain.free) or self.is_constant
        )
        plan = chain(
            ((sizes, GENERIC) for sizes in every),
            ((self._any_sizes(turn + 4), style) for turn, style in zip(range(rounds), cycle(styles))),
        )
        for point in chain(self._points(plan), self._crossings(signed, starts)):
            trial = self.comparer.at(point)
            if trial.outcome in (Outcome.HOLDS, Outcome.TIE):
                starts.append(point)
            elif trial.outcome is Outcome.FAILS:
                return self._refute([point])
            elif trial.failure is not None and self.comparer.left_at(point) is not None:
                if trial.outcome is Outcome.UNDEFINED:
                    point = shrink(self.sampler, point, narrows, generic=True)
                    self.failure = self.comparer.at(point).failure
                    left = show(self.comparer.left_at(point), self.step.left.shape)
                    return Counterexample(*self._shown(point), left, "undefined")
                if isinstance(trial.failure, NearlySingular):
                    self.doubt = f"it may be that {trial.failure}"
        if not starts and self.domain.constraints:
            points = [p for p in self._points(self._varied(200)) if self.comparer.left_at(p) is not None]
            if 2 * sum(map(narrows, points)) > len(points):
                self.doubt = "the right side is undefined at most of the values found for the hypotheses"
        return None


def _kink(term: Apply) -> Term:
    """What changes sign where this term changes from one formula to another."""
    inner = bare(term.arguments[0])
    is_power = isinstance(inner, Apply) and inner.operation == "pow"
    return inner.parts[0] if term.operation == "sqrt" and is_power else inner


def _is_negative(program: Program, point: Point) -> bool:
    try:
        return program.run(point)[0][0, 0] < 0
    except (Undefined, TooLarge, ValueError, TypeError):
        return False
