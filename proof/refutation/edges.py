"""Points where truth tends to turn: special structure, the claim's own constants, kinks and extremes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product

from ...algebra.claims import Relation
from ...algebra.evaluation.programs import Program
from ...algebra.exact.duals import Point
from ...algebra.exact.failures import TooLarge, Undefined
from ...algebra.exact.matrices import Matrix, real_part
from ...algebra.indexed import Cases
from ...algebra.terms import Apply, Term, apply, number
from ...algebra.theories import PRIMITIVES
from .descent import descend
from .domains import parts_first, sides
from .grids import every_index, grid
from .styles import SHAPED
from .tensoring import tensored
from .trials import AFFORDABLE, TrialRunner


def edges(trials: TrialRunner, has_gaps: bool) -> Iterator[Point]:
    """`has_gaps` says that the step is undefined at some values."""
    domain, planner, sign = trials.domain, trials.planner, trials.step.sign
    if domain.constraints:
        pairs = ((dict.fromkeys(domain.size_names, 2), style) for style in SHAPED * 10)
        yield from trials.points(plan for plan in pairs if domain.allows(plan[0]))
        yield from trials.in_time(tensored(domain, trials.evidence.agreements, trials.random))
    yield from trials.points(planner.past_sizes(is_bound=sign != "="))
    kinks = kinks_of(trials)
    is_piecewise = bool(kinks) or sign != "="
    if is_piecewise:
        yield from trials.points(planner.around_landmarks())
    if is_piecewise or domain.constraints:
        yield from trials.points(planner.shaped_by_landmarks())
    starts = trials.starts()
    for start in sorted(starts, key=lambda point: -sum(point.sizes.values()))[:3]:
        yield from trials.in_time(every_index(domain, start))
    for start in trials.simplest_starts()[:1] if is_piecewise or has_gaps else []:
        yield from trials.in_time(grid(domain, start, trials.random))
    # Beside a root that is only a ball, or at values too extreme to compute, a blurred trial casts no doubt.
    for term in _turning_terms(trials, kinks)[:6] if is_piecewise or domain.constraints else []:
        vanishing = Relation(term if term.shape.is_scalar else apply("det", term), "=", number(0))
        yield from filter(trials.fails, trials.points(planner.varied(12), [vanishing]))
    yield from crossings(trials, kinks, starts)
    if sign[0] in "<>" and trials.step.is_plain:
        factor = 1 if sign.startswith(">") else -1
        yield from _descents(trials, lambda point: trials.comparer.gap(point) * factor, starts[:8])
    if is_piecewise and any(PRIMITIVES[term.operation].is_unlike_at_extremes for term in trials.applications):
        yield from filter(trials.fails, trials.points(planner.extremes()))


def kinks_of(trials: TrialRunner) -> list[Term]:
    """What changes sign where the step changes from one formula to another."""
    kinks = [_kink(term) for term in trials.applications if PRIMITIVES[term.operation].has_kinks]
    cases = (term for term in trials.comparer.program.all_terms if isinstance(term, Cases))
    kinks += (apply("sub", term.left, term.right) for term in cases)
    return list(dict.fromkeys(map(_at_first_index, kinks)))


def _at_first_index(term: Term) -> Term:
    return term.replace(dict.fromkeys(term.loose, number(1)))


def _turning_terms(trials: TrialRunner, kinks: list[Term]) -> list[Term]:
    """Those at whose zeros much may change at once: under a kink, or under a power or an exponential."""
    inner = (
        term.arguments[0].bare
        for term in parts_first(sides([trials.step, *trials.domain.claim.givens]))
        if isinstance(term, Apply) and PRIMITIVES[term.operation].is_unlike_at_extremes
    )
    compound = (_at_first_index(term) for term in inner if term.shape.is_scalar and term.parts)
    return [term for term in dict.fromkeys((*kinks, *compound)) if term.shape.is_square and term.symbols]


def crossings(trials: TrialRunner, terms: Iterable[Term], starts: list[Point]) -> Iterator[Point]:
    """Walks towards a change of sign in each real that has kept one sign at all the starts."""
    programs = (
        Program([term])
        for term in dict.fromkeys(map(_at_first_index, terms))
        if term.shape.is_scalar and term.symbols
    )
    for program, factor in product(islice(programs, 12), (1, -1)):
        if all(_is_negative(program, start) == (factor < 0) for start in trials.in_time(starts)):
            yield from _descents(trials, lambda point, p=program, f=factor: p.run(point)[0] * f, starts[:2])


def _descents(
    trials: TrialRunner, objective: Callable[[Point], Matrix], starts: list[Point]
) -> Iterator[Point]:
    for start in trials.in_time(starts):
        if trials.comparer.program.cost(start.sizes) < AFFORDABLE // 8:
            yield from trials.in_time(descend(trials.domain, start, objective, trials.random))


def _kink(term: Apply) -> Term:
    inner = term.arguments[0].bare
    is_power = isinstance(inner, Apply) and inner.operation == "pow"
    return inner.parts[0] if term.operation == "sqrt" and is_power else inner


def _is_negative(program: Program, point: Point) -> bool:
    try:
        return real_part(program.run(point)[0])[0, 0] < 0
    except (Undefined, TooLarge):
        return False
