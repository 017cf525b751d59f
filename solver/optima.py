"""The tasks `minimise` and `maximise`. A candidate is the result only if no other point beats it."""

from collections.abc import Iterator
from contextlib import suppress

from ..algebra.claims import Relation
from ..algebra.indexed import Loop
from ..algebra.sizes import SCALAR
from ..algebra.symbols import Factor
from ..algebra.tasks import Task
from ..algebra.terms import Block, Symbol, Term, apply, number, size_as_term, zero
from .building import ONE, added, holds, is_call, minus, over, times, transposed
from .derivatives import worked_out
from .equations import at, qualifier_lines, roots, the_unknown
from .explicit import is_numeric
from .finding import given_values, numeric_lines, simplest, tidier_for, without_operators
from .linear import NotLinear, matrix_of
from .logarithms import expanded_logarithms
from .solutions import Attempt, NoClosedForm, WorkedLine
from .tidying import Tidier

_ON_A_SPHERE = frozenset(("unit", "orthonormal", "orthogonal", "rotation"))


def optimise(task: Task) -> Iterator[Attempt]:
    assert task.term is not None
    unknown, tidier = the_unknown(task), tidier_for(task)
    function = _smoother(without_operators(task.term, task, tidier))
    constraints = list(task.equations)
    if on_a_sphere := unknown.symbols[0].qualifiers & _ON_A_SPHERE:
        for value in _from_factors(task, unknown):
            lines = [
                *_feasibility(task, unknown, value),
                _comparison(task, unknown, value, "no other choice does better"),
            ]
            yield Attempt(
                value, lines, "its negative does as well" if _is_even(function, unknown, tidier) else ""
            )
        if on_a_sphere != {"unit"} or _is_even(function, unknown, tidier):
            raise NoClosedForm(
                "the answer is made of eigenvectors or singular vectors: name them, "
                "as in `let U, s, V := svd(A)` or `let lam, Q := eigh(S)`"
            )
        constraints.append(Relation(times(transposed(unknown), unknown), "=", ONE))
    if len(constraints) > 1:
        left, right = (Block(tuple((each.terms[side],) for each in constraints)) for side in (0, 1))
        constraints = [Relation(left, "=", right)]
    gradient = tidier.shortest(worked_out(apply("grad", function, unknown), tidier))
    reason = "by the chain rule" if function == task.term else "of a function with the same extreme"
    first = WorkedLine(Relation(apply("grad", function, unknown), "=", gradient), reason, is_aside=True)
    stationary = (
        _by_multipliers(gradient, constraints[0], unknown, tidier)
        if constraints
        else _unconstrained(gradient, unknown, tidier)
    )
    is_empty = True
    for value, middle in stationary:
        is_empty = False
        for result in simplest(value, task, tidier)[:2]:
            numbers = numeric_lines(value.replace(given_values(task))) if is_numeric(result) else []
            lines = [first, *middle, *numbers, *_feasibility(task, unknown, result)]
            if not constraints:
                flat = Relation(gradient, "=", zero(gradient.shape))
                lines.append(WorkedLine(Relation(unknown, "=", result), "solve", (flat,), is_aside=True))
            yield Attempt(result, lines + _globally(task, gradient, unknown, result, tidier))
    if is_empty:
        raise NoClosedForm("the gradient is nowhere zero, so there is no extreme")


def _smoother(function: Term) -> Term:
    """A function with its extremes in the same places: a likelihood's logarithm, or a norm's square."""
    bare = function.bare
    if is_call(bare, "norm"):
        return apply("pow", bare, number(2))
    factors = bare.parts if is_call(bare, "mul") else (bare,)
    if any(
        is_call(each, "gaussian", "exp") or (isinstance(each, Loop) and each.kind == "prod")
        for each in factors
    ):
        return expanded_logarithms(apply("log", function))
    return function


def _unconstrained(gradient: Term, unknown: Term, tidier: Tidier) -> Iterator[tuple[Term, list[WorkedLine]]]:
    if not holds(gradient, unknown):
        raise NoClosedForm(f"the gradient does not depend on {unknown}, so there is no single extreme")
    found, flat = roots(gradient, unknown, tidier), Relation(gradient, "=", zero(gradient.shape))
    is_news = found.collected and found.collected.left != unknown
    lines = (
        [WorkedLine(found.collected, "set the gradient to zero", (flat,), True)]
        if found.collected and is_news
        else []
    )
    return ((value, lines) for value in found.values)


def _by_multipliers(
    gradient: Term, constraint: Relation, unknown: Term, tidier: Tidier
) -> Iterator[tuple[Term, list[WorkedLine]]]:
    gap, multiplier = minus(constraint.left, constraint.right), Symbol("nu", constraint.left.shape)
    paired = times(transposed(multiplier), gap)
    normal = worked_out(
        apply("grad", paired if paired.shape == SCALAR else apply("tr", paired), unknown), tidier
    )
    normal = tidier.shortest(normal)
    balance = Relation(gradient, "=", normal)
    for point in roots(minus(gradient, normal), unknown, tidier).values:
        point = tidier.shortest(point)
        met = gap.replace({unknown: point})
        for value in roots(met, multiplier, tidier).values:
            value = tidier.shortest(value)
            moved = Relation(unknown, "=", point)
            lines = [
                WorkedLine(
                    moved, "by Lagrange, the gradient is a multiple of the constraint's", (balance,), True
                ),
                WorkedLine(
                    Relation(multiplier, "=", value),
                    "put this into the constraint",
                    (moved, constraint),
                    True,
                ),
            ]
            yield point.replace({multiplier: value}), lines


def _from_factors(task: Task, unknown: Term) -> Iterator[Term]:
    """Where the extremes of a quadratic or a trace lie, by Rayleigh and Procrustes."""
    factors = {name.name: name for name in task.names if isinstance(name, Factor)}
    for names in dict.fromkeys(factor.names for factor in factors.values()):
        bases = [
            factors[name]
            for name in names
            if is_call(factors[name].body, "eigenvectors", "left_vectors", "right_vectors")
        ]
        found: list[Term] = [
            apply("columnat", basis, end)
            for basis in bases
            for end in (ONE, size_as_term(basis.shape.columns))
        ]
        for u, v in (bases, bases[::-1]) if len(bases) == 2 else ():
            found.append(times(u, transposed(v)))
            if (size := u.shape.columns.fixed) and found[-1].shape.is_square:
                signs = Block((*((ONE,),) * (size - 1), (apply("det", found[-1]),)))
                found.append(times(u, apply("diag", signs), transposed(v)))
        yield from (each for each in found if each.shape == unknown.shape)


def _is_even(function: Term, unknown: Term, tidier: Tidier) -> bool:
    return tidier.pad.poly(function) == tidier.pad.poly(function.replace({unknown: apply("neg", unknown)}))


def _feasibility(task: Task, unknown: Term, value: Term) -> list[WorkedLine]:
    met = [
        WorkedLine(
            at(each, unknown, value),
            "it meets the constraint",
            otherwise="no point was found that meets the constraints",
        )
        for each in task.equations
    ]
    return met + qualifier_lines(unknown, value)


def _comparison(task: Task, unknown: Term, value: Term, reason: str) -> WorkedLine:
    assert task.term is not None
    is_least = task.goal == "minimise"
    relation = Relation(task.term, ">=" if is_least else "<=", task.term.replace({unknown: value}))
    otherwise = f"{value} is stationary, but need not be a {'minimum' if is_least else 'maximum'}"
    return WorkedLine(relation, reason, task.equations, otherwise=otherwise)


def _globally(task: Task, gradient: Term, unknown: Term, value: Term, tidier: Tidier) -> list[WorkedLine]:
    """The comparison with any other point, after completing the square if the function is a quadratic."""
    last = _comparison(task, unknown, value, "so the extreme is global")
    with suppress(NotLinear, NoClosedForm):
        if unknown.shape.is_column and not unknown.is_complex:
            half = tidier.shortest(over(matrix_of(gradient, unknown, tidier), number(2)))
            step = minus(unknown, value)
            square = times(transposed(step), half, step)
            completed = Relation(last.relation.left, "=", added(SCALAR, (last.relation.right, square)))
            return [WorkedLine(completed, "complete the square", task.equations, True), last]
    return [last._replace(reason="no other point does better")]
