"""The phases of the search on one step. Effort is counted in work, not in time, so that runs repeat."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, product
from random import Random
from time import process_time

from flint import ctx

from ...algebra.claims import Claim, Relation
from ...algebra.evaluation.failures import NearlySingular, TooLarge, Undefined
from ...algebra.evaluation.matrices import Matrix, is_zero, real_part
from ...algebra.evaluation.programs import Point, Program
from ...algebra.terms import Apply, Term, number
from .conditions import INVERTIBLE, KINKED, NOT_NEGATIVE, POSITIVE, Condition
from .counterexamples import Counterexample, show, show_sides, show_values
from .descent import descend
from .domains import Domain
from .draws import SHAPED
from .evidence import Evidence
from .plans import Plan, Planner
from .qualifiers import ORTHONORMAL
from .ranges import bare
from .relations import MAX_PRECISION, Comparer, Outcome, precision_for
from .sampling import Sampler
from .shrinking import shrink
from .tensoring import tensored

# In the units of `Program.cost`, of which a core does a few million a second.
MAX_COST = 4_000_000  # of one trial
MAX_WORK = 2_500_000  # of one plan
_AFFORDABLE = 60_000  # a dearer trial is skipped, if much cheaper ones can be had


class Hunt:
    """The search on one step. Use it inside `with`, which sets the precision. Its clock starts at once.

    `proves` asks the kernel whether two sides that agree to every digit are equal.
    """

    def __init__(
        self, claim: Claim, seconds: float, proves: Callable[[Claim], bool] = lambda _: False
    ) -> None:
        self._deadline, self._proves = process_time() + seconds, proves
        [self.step] = claim.steps
        self.domain = Domain(claim)
        self.evidence = Evidence(self.domain)
        self._random = Random(0)
        self._planner = Planner(self.domain, self._random)
        self._sampler = Sampler(self.domain, self._random)
        self._cheapest = MAX_COST

    @property
    def seconds_left(self) -> float:
        return self._deadline - process_time()

    def __enter__(self) -> "Hunt":
        precision = min(MAX_PRECISION, precision_for(self.domain.given_bits))
        self._outer_precision, ctx.prec = ctx.prec, precision
        return self

    def __exit__(self, *_: object) -> None:
        ctx.prec = self._outer_precision

    def glance(self) -> Counterexample | None:
        special = bool(self.domain.constraints) or self.step.sign != "="
        of_traces = len(self._uses("tr", "det")) > 2 and not self._uses("grad")
        piecewise = bool(self._uses(*KINKED)) or any(s.qualifiers & ORTHONORMAL for s in self.domain.free)
        return self._refute(self._points(self._planner.glance(piecewise, of_traces, special)))

    def probe(self, rounds: int) -> Counterexample | None:
        """So many points of varied sizes and styles."""
        return self._refute(self._points(self._planner.varied(rounds)))

    def find_witness(self, conditions: Iterable[Condition] = ()) -> Counterexample | None:
        """Goes on until some point is in the domain."""
        points = chain(self._points(self._planner.varied(1500)), self._with_signs(conditions))
        while not self.evidence.has_witness and (point := next(points, None)) is not None:
            if found := self._refute([point]):
                return found
        return None

    def scrutinise(self, conditions: Iterable[Condition] = ()) -> Counterexample | None:
        """Many sizes, scales and structures; then the places where a sign changes or the sides meet."""

        def points() -> Iterator[Point]:
            is_open = self.domain.constraints or self.step.sign != "=" or self._uses("rank")
            rounds = 1000 if is_open else 60 if self.domain.size_names else 27
            yield from self._points(self._planner.varied(rounds))
            if len(self.evidence.agreements) < 20 and not is_open:  # the domain is a narrow one
                yield from self._points(self._planner.varied(300))
                yield from self._with_signs(conditions)
            yield from self._edges()

        return self._refute(islice(points(), 1 if self.domain.is_one_point else None))

    def _with_signs(self, conditions: Iterable[Condition]) -> Iterator[Point]:
        """Points that are solved for, to make what stands under roots and logarithms positive."""
        signed = [Relation(c.term, ">", number(0)) for c in conditions if c.need in (POSITIVE, NOT_NEGATIVE)]
        if signed:
            yield from self._points(self._planner.varied(200), self._assuming(*signed))

    def find_narrowing(self, new: list[Condition]) -> Counterexample | None:
        """A generic point where the left side has a value and the right, which needs `new`, has none."""
        signed = [condition.term for condition in new if condition.need != INVERTIBLE]
        inside: list[Point] = []
        for point in chain(
            self._points(self._planner.generic(bool(signed))), self._crossings(signed, inside)
        ):
            trial = self._comparer.at(point)
            if trial.outcome in (Outcome.HOLDS, Outcome.TIE):
                inside.append(point)
            elif trial.outcome is Outcome.FAILS:
                return self._refute([point])
            elif self._narrows(point):
                point = self._shrink(point, self._narrows, generic=True)
                self.evidence.failure = self._comparer.at(point).failure
                left = show(self._comparer.left_at(point), self.step.left.shape)
                return Counterexample(point.sizes, show_values(self.domain.symbols, point), left, "undefined")
            elif isinstance(trial.failure, NearlySingular) and self._comparer.left_at(point) is not None:
                self.evidence.doubt = f"it may be that {trial.failure}"
        if not inside and self.domain.constraints:  # no generic point meets the hypotheses
            points = [
                p for p in self._points(self._planner.varied(200)) if self._comparer.left_at(p) is not None
            ]
            if 2 * sum(map(self._narrows, points)) > len(points):
                self.evidence.doubt = "the right side is undefined at most values found for the hypotheses"
        return None

    def _fails(self, point: Point) -> bool:
        return self._comparer.at(point).outcome is Outcome.FAILS

    def _narrows(self, point: Point) -> bool:
        is_undefined = self._comparer.at(point).outcome is Outcome.UNDEFINED
        return is_undefined and self._comparer.left_at(point) is not None

    @cached_property
    def _comparer(self) -> Comparer:
        return Comparer(self.step, self.domain.given_bits)

    def _uses(self, *operations: str) -> list[Apply]:
        program = self._comparer.program
        terms = chain(program.terms, *(inner.terms for _, inner in program.passes))
        return [term for term in terms if isinstance(term, Apply) and term.operation in operations]

    def _assuming(self, *extra: Relation) -> Sampler:
        claim = self.domain.claim
        return Sampler(Domain(replace(claim, givens=claim.givens + extra)), self._random)

    def _is_late(self) -> bool:
        if late := process_time() > self._deadline:
            self.evidence.doubt = "the search for a counterexample ran out of time"
        return late

    def _points(self, plan: Plan, sampler: Sampler | None = None) -> Iterator[Point]:
        sampler, work = sampler or self._sampler, 0
        domain = sampler.domain
        for sizes, style in islice(plan, 1 if domain.is_one_point else None):
            if work > MAX_WORK or self._is_late():
                return
            if sizes is None:
                continue
            drawing = domain.cost(sizes)
            cost = drawing + self._comparer.program.cost(sizes)
            if cost > MAX_COST:
                self.evidence.failure = self.evidence.failure or TooLarge("its matrices are too large to try")
            elif cost <= max(_AFFORDABLE, 2 * self._cheapest):
                self._cheapest, before = min(self._cheapest, cost), domain.evaluations
                point = sampler.sample(sizes, style)
                work += min(cost, MAX_WORK // 12) + drawing * (domain.evaluations - before)
                if point is not None:
                    yield point

    def _refute(self, points: Iterable[Point]) -> Counterexample | None:
        for point in points:
            trial = self._comparer.at(point)
            self.evidence.record(point, trial)
            if trial.outcome is Outcome.FAILS:
                point = self._shrink(point, self._fails)
                left, right = self._comparer.at(point).sides
                values = show_values(self.domain.symbols, point)
                return Counterexample(point.sizes, values, *show_sides(left, right, self.step.left.shape))
        return None

    def _shrink(self, point: Point, refutes: Callable[[Point], bool], generic: bool = False) -> Point:
        if not self.domain.size_names and self._comparer.program.cost({}) > _AFFORDABLE:
            return point
        return shrink(self._sampler, point, lambda each: not self._is_late() and refutes(each), generic)

    def _edges(self) -> Iterator[Point]:
        if self.domain.constraints:
            pairs = ((dict.fromkeys(self.domain.size_names, 2), style) for style in SHAPED * 10)
            yield from self._points(plan for plan in pairs if self.domain.allows(plan[0]))
            yield from tensored(self.domain, self.evidence.agreements, self._random)
        yield from self._points(self._planner.past_sizes(is_bound=self.step.sign != "="))
        kinks = [_kink(term) for term in self._uses(*KINKED)]
        if kinks or self.step.sign != "=":
            yield from self._points(self._planner.around_landmarks())
        small = (point for point in self.evidence.agreements if max(point.sizes.values(), default=1) <= 3)
        starts = [point for point in small if not any(map(is_zero, point.values.values()))]
        yield from self._crossings(kinks, starts)
        if self.step.sign not in ("=", "!="):
            factor = 1 if self.step.sign.startswith(">") else -1
            yield from self._descents(lambda point: self._comparer.gap(point) * factor, starts[:8])
        if self.step.sign in ("<", ">", "!="):
            meeting = self._assuming(Relation(self.step.left, "=", self.step.right))
            yield from self._points(self._planner.varied(100), meeting)
        if (kinks or self.step.sign != "=") and self._uses("log", "exp", "pow", "sqrt"):
            # Values too extreme to compute cast no doubt, so only the failures are passed on.
            yield from filter(self._fails, self._points(self._planner.extremes()))

    def _descents(self, objective: Callable[[Point], Matrix], starts: list[Point]) -> Iterator[Point]:
        for start in starts:
            if self._comparer.program.cost(start.sizes) < _AFFORDABLE // 8:
                for point in descend(self.domain, start, objective, self._random):
                    if self._is_late():
                        return
                    yield point

    def _crossings(self, terms: Iterable[Term], starts: list[Point]) -> Iterator[Point]:
        """Walks towards a change of sign in each real that has kept one sign at all the starts."""
        programs = (Program([term]) for term in dict.fromkeys(terms) if term.shape.is_scalar and term.symbols)
        for program, factor in product(islice(programs, 12), (1, -1)):
            if all(_is_negative(program, start) == (factor < 0) for start in starts):
                yield from self._descents(lambda point, p=program, f=factor: p.run(point)[0] * f, starts[:2])


def _kink(term: Apply) -> Term:
    """What changes sign where this term changes from one formula to another."""
    inner = bare(term.arguments[0])
    is_power = isinstance(inner, Apply) and inner.operation == "pow"
    return inner.parts[0] if term.operation == "sqrt" and is_power else inner


def _is_negative(program: Program, point: Point) -> bool:
    try:
        return real_part(program.run(point)[0])[0, 0] < 0
    except (Undefined, TooLarge):
        return False
