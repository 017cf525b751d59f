"""Matrices that are written out: in blocks, in reals, or in numbers."""

from contextlib import suppress

from ..algebra.errors import InputError
from ..algebra.evaluation import evaluate
from ..algebra.sizes import SCALAR, Shape
from ..algebra.terms import Apply, Block, Constant, Dimension, Named, Symbol, Term, apply, identity, zero
from .building import (
    added,
    inverted,
    is_call,
    is_identity,
    is_zero,
    minus,
    negated,
    rewritten,
    times,
    transposed,
)
from .tidying.pad import whole_number

_MOST_VALUES = 6  # intermediate ones that are shown


def is_numeric(term: Term) -> bool:
    return not term.symbols and not term.loose and not any(_has_sizes(part) for part in term.walk())


def _has_sizes(term: Term) -> bool:
    return isinstance(term, Dimension) or any(size.names for size in term.shape)


def value_of(term: Term) -> Term | None:
    """A term without symbols as numbers, if they are rational."""
    value = evaluate(term, {}, {})
    return value.to_term() if value.is_exact else None


def intermediate_values(term: Term) -> list[tuple[Term, Term]]:
    """The products and inverses of matrices in a term, inner ones first, each with its value."""
    found: dict[Term, Term] = {}

    def note(part: Term) -> Term | None:
        is_work = is_call(part, "pow", "det") or (
            is_call(part, "mul") and SCALAR not in (p.shape for p in part.parts)
        )
        if is_work and any(isinstance(each, Block) for each in part.walk()) and (value := value_of(part)):
            return found.setdefault(part, value)
        return None

    if is_numeric(term):
        rewritten(term, note)
    return list(found.items())[-_MOST_VALUES:]


def written_out(term: Term) -> Term | None:
    """Entry by entry, as SymPy simplifies it, if its sizes are fixed and it is made of reals."""
    if is_numeric(term) and (value := value_of(term)):
        return value
    entries: dict[Term, Term] = {}

    def of_reals(part: Term) -> Term | None:
        match part:
            case Apply("component" | "entry", (Symbol() as whole, *place)) if all(map(whole_number, place)):
                qualifiers = whole.qualifiers & {"positive", "complex"}
                return entries.setdefault(part, Symbol(f"entry{len(entries)}", SCALAR, qualifiers))
        if is_call(part, "columnat") and is_numeric(part):
            return value_of(part)
        return None

    plain = rewritten(term, of_reals)
    if any(not symbol.is_plain or symbol.shape != SCALAR for symbol in plain.symbols) or any(
        map(_has_sizes, plain.walk())
    ):
        return None
    import sympy

    from ..algebra.symbolic import from_sympy, to_sympy

    with suppress(InputError):
        value = to_sympy(plain).doit()
        value = value.as_explicit() if isinstance(value, sympy.MatrixExpr) else value
        shorter = sympy.simplify(value)
        own = {Symbol(symbol.name): symbol for symbol in plain.symbols} | {
            real: part for part, real in entries.items()
        }
        found = from_sympy(shorter)
        return found.replace({s: own.get(s, own.get(Symbol(s.name), s)) for s in found.symbols})
    return None


def by_blocks(term: Term) -> Term:
    """With sums, products, transposes and inverses of block matrices done block by block."""
    return rewritten(term, _on_blocks)


def _rows(term: Term) -> tuple[tuple[Term, ...], ...] | None:
    block = term.bare
    return block.rows if isinstance(block, Block) and not is_numeric(block) else None


def _on_blocks(term: Term) -> Term | None:
    if isinstance(term, Named | Constant) or not term.parts:
        return None
    a, b = _rows(term.parts[0]), _rows(term.parts[-1])
    if a and is_call(term, "transpose"):
        return Block(tuple(tuple(map(transposed, column)) for column in zip(*a, strict=True)))
    if (
        a
        and b
        and is_call(term, "mul")
        and [x.shape.columns for x in a[0]] == [row[0].shape.rows for row in b]
    ):
        rows = tuple(tuple(_dot(row, column) for column in zip(*b, strict=True)) for row in a)
        return Block(rows) if len(rows) * len(rows[0]) > 1 else rows[0][0]
    if (
        a
        and b
        and is_call(term, "add", "sub")
        and [[x.shape for x in r] for r in a] == [[x.shape for x in r] for r in b]
    ):
        return Block(
            tuple(
                tuple(term.with_parts(pair) for pair in zip(*rows, strict=True))
                for rows in zip(a, b, strict=True)
            )
        )
    if not a or [*map(len, a)] != [2, 2] or not (a[0][0].shape.is_square and a[1][1].shape.is_square):
        return None
    (p, q), (r, s) = a
    if all(each.shape == SCALAR for each in (p, q, r, s)):
        return None
    if is_call(term, "det"):
        return times(apply("det", p), apply("det", minus(s, times(r, _inverse(p), q))))
    if is_call(term, "pow") and whole_number(term.parts[1]) == -1:
        if is_zero(p):
            return None
        first = _inverse(p)
        schur = _inverse(minus(s, times(r, first, q)))
        corner = added(p.shape, (first, times(first, q, schur, r, first)))
        return Block(((corner, negated(times(first, q, schur))), (negated(times(schur, r, first)), schur)))
    return None


def _inverse(term: Term) -> Term:
    return identity(term.shape.rows) if is_identity(term) else inverted(term)


def _dot(row: tuple[Term, ...], column: tuple[Term, ...]) -> Term:
    shape = Shape(row[0].shape.rows, column[0].shape.columns)
    return added(shape, (times(a, b) for a, b in zip(row, column, strict=True))) or zero(shape)
