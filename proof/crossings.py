"""The points that tell all about relations in one real: where a part is zero, and one in each gap between."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from ..algebra.claims import Relation
from ..algebra.errors import InputError
from ..algebra.terms import Apply, Constant, Named, Number, Symbol, Term, apply

_MOST_PARTS, _HIGHEST_DEGREE = 60, 8  # SymPy has no limit of its own
_CONTINUOUS = {"add", "sub", "neg", "mul"}
_HAVE_EDGES = {"div": 1, "pow": 0, "abs": 0, "sqrt": 0, "log": 0, "exp": 0}  # at the zeros of this argument


def telling_points(relations: Sequence[Relation]) -> list[dict[Term, Term]]:
    """None unless there is at most one real, and all those zeros were found."""
    if not all(relation.left.shape.is_scalar for relation in relations):
        return []
    gaps = [apply("sub", relation.left, relation.right) for relation in relations]
    symbols = list({symbol for gap in gaps for symbol in gap.symbols})
    parts = list({part: None for gap in gaps for part in gap.walk()})
    if len(symbols) > 1 or len(parts) > _MOST_PARTS or not all(map(_is_simple, parts)):
        return []
    if not symbols:
        return [{}]
    edges = [
        it.parts[_HAVE_EDGES[it.operation]]
        for it in parts
        if isinstance(it, Apply) and it.operation in _HAVE_EDGES
    ]
    with suppress(InputError, NotImplementedError, TypeError, ValueError):
        if max(map(_degree, gaps)) <= _HIGHEST_DEGREE:
            return [{symbols[0]: value} for value in _values(symbols[0], [*gaps, *edges])]
    return []


def _is_simple(part: Term) -> bool:
    if not part.shape.is_scalar or part.is_complex:
        return False
    if isinstance(part, Symbol):
        return part.is_plain and part.qualifiers <= {"positive", "nonzero"}
    if isinstance(part, Apply):
        return not part.symbols or part.operation in _CONTINUOUS or part.operation in _HAVE_EDGES
    return isinstance(part, Number | Constant | Named)


def _degree(term: Term) -> float:
    """A bound on that of its numerator and denominator."""
    from ..algebra.evaluation import evaluate

    if not (term.symbols and term.parts):
        return len(term.symbols)
    degrees = [_degree(part) for part in term.parts]
    operation = term.operation if isinstance(term, Apply) else ""
    if operation == "pow":  # a power that varies is defined at scattered points of a negative base
        base, power = term.parts
        if not power.symbols:
            return degrees[0] * max(abs(evaluate(power, {}).to_list()), 1)
        return degrees[1] if isinstance(base, Number) and base.value > 0 else _HIGHEST_DEGREE + 1
    return sum(degrees) if operation in ("mul", "div") else max(degrees)


def _values(symbol: Symbol, terms: Sequence[Term]) -> list[Term]:
    import sympy

    from ..algebra.symbolic import from_sympy, to_sympy

    x, zeros = sympy.Dummy(real=True), {sympy.Integer(0)}
    for term in terms:
        if term.symbols:
            found = sympy.solveset(to_sympy(term).subs(to_sympy(symbol), x), x, sympy.Reals)
            ends = found if found.is_empty else found.boundary
            if not (ends.is_empty or isinstance(ends, sympy.FiniteSet)):
                return []
            zeros |= {each for each in ends.args if each.is_finite}
    ordered: list[Any] = sorted(zeros, key=lambda each: each.evalf(60))
    between = [(low + high) / 2 for low, high in pairwise(ordered)]
    values = [*ordered, *between, sympy.floor(ordered[0]) - 1, sympy.ceiling(ordered[-1]) + 1]
    if symbol.qualifiers:
        values = [it for it in values if (it > 0 if "positive" in symbol.qualifiers else it != 0)]
    return [from_sympy(value) for value in values]
