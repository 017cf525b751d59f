"""`\\sum_{i=1}^n x_i y_i`: a sum over all the entries of vectors, which is `sum(hadamard(x, y))`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..errors import Unreadable
from ..names import parse_name
from ..sizes import Shape
from ..terms import Apply, Constant, Number, Symbol, Term
from . import functions
from .builder import Builder, as_size

if TYPE_CHECKING:
    from .parser import Parser

_ENTRYWISE = {"add": "add", "sub": "sub", "neg": "neg", "conj": "conj", "mul": "hadamard", "div": "hdiv"}
_ADVICE = "write it with matrix products, or with sum(x)"


def indexed_vector(spelling: str, find: Callable[[str], Term | None]) -> Term | None:
    """The vector x, if this spells an entry such as `x_i`."""
    stem, _, index = spelling.rpartition("_")
    vector = find(stem) if len(index) == 1 and index.isalpha() else None
    return vector if vector is not None and functions.is_vector(vector) else None


def summation(p: "Parser") -> Term:
    token = p.next()
    p.expect("_")
    is_braced = p.accept("{")
    index = p.next().text
    has_start = is_braced and p.accept("=", "1")
    if p.index_name or not index.isalpha() or (is_braced and not p.accept("}")):
        raise p.unreadable(f"a sum runs over one index, from 1: {_ADVICE}", token)
    last = None
    if has_start:
        p.expect("^")
        with p.reading_sizes():
            last = p.argument()
    p.index_name, p.entries = index, {}
    summand = p.product()
    p.index_name = None
    lengths = {vector.shape.rows for vector in p.entries.values()}
    if len(lengths) != 1 or (last is not None and {as_size(last)} != lengths) or not summand.shape.is_scalar:
        raise p.unreadable(f"a sum runs over all the entries of vectors: {_ADVICE}", token)
    return p.apply(token, "sum", p.make(token, _column, p.build, summand, p.entries, Shape.of(*lengths)))


def entry(p: "Parser", spelling: str) -> Term | None:
    """A real that stands for `x_i` until the sum is complete."""
    vector = indexed_vector(spelling, p.formula.vocabulary.find)
    if vector is None or parse_name(spelling).subscript[-1:] != p.index_name:
        if spelling.rpartition("_")[2] == p.index_name:  # i itself, or z_i
            raise p.unreadable(f"{spelling} varies in this sum, but is no entry of a vector: {_ADVICE}")
        return None
    p.entries[real := Symbol(spelling)] = vector
    return real


def _column(b: Builder, term: Term, entries: dict[Term, Term], shape: Shape) -> Term:
    """The vector of the term's values at each index."""
    match term:
        case _ if entries.keys().isdisjoint(term.symbols) and term.shape.is_scalar:
            return b.apply("mul", term, Constant("ones", shape, True))
        case Symbol() if term in entries:
            return entries[term]
        case Apply("pow", (base, Number() as exponent)):
            return functions.entrywise_power(b, _column(b, base, entries, shape), exponent)
        case Apply("abs", (inner,)):
            return b.apply("rownorms", _column(b, inner, entries, shape))
        case Apply(operation, parts) if operation in _ENTRYWISE:
            return b.apply(_ENTRYWISE[operation], *(_column(b, part, entries, shape) for part in parts))
    raise Unreadable(f"cannot take {term} entry by entry: {_ADVICE}")
