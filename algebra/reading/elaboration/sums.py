"""`\\sum_{i=1}^n x_i y_i`: a sum over all the entries of vectors, which is `sum(hadamard(x, y))`."""

from collections.abc import Callable

from ...errors import Unreadable
from ...sizes import Shape
from ...terms import Apply, Constant, Number, Symbol, Term, number
from .. import functions
from ..builder import Builder, as_size
from ..tree import Binder, Name, walk
from .elaborator import Elaborator, Rules

_ENTRYWISE = {"add": "add", "sub": "sub", "neg": "neg", "conj": "conj", "mul": "hadamard", "div": "hdiv"}
_ADVICE = "write it with matrix products, or with sum(x)"


def indexed_vector(spelling: str, find: Callable[[str], Term | None]) -> Term | None:
    """The vector x, if this spells an entry such as `x_i`."""
    stem, _, index = spelling.rpartition("_")
    vector = find(stem) if len(index) == 1 and index.isalpha() else None
    return vector if vector is not None and functions.is_vector(vector) else None


def _summation(e: Elaborator, node: Binder) -> Term:
    """In its body, each `x_i` is bound to a real that stands for the entry."""
    if e.bound or (node.first is not None and e.term(node.first) != number(1)):
        raise Unreadable(f"a sum runs over one index, from 1: {_ADVICE}")
    entries: dict[Term, Term] = {}
    for name in walk(node.body):
        if isinstance(name, Name) and name.text.rpartition("_")[2] == node.variable:
            if (vector := indexed_vector(name.text, e.find)) is None:  # i itself, or z_i
                cause = f"{name.text} varies in this sum, but is no entry of a vector: {_ADVICE}"
                raise e.unreadable(cause, name.at)
            entries[Symbol(name.text)] = vector
    with e.binding({entry.symbols[0].name: entry for entry in entries}):
        summand = e.term(node.body)
    lengths = {vector.shape.rows for vector in entries.values()}
    last = lengths if node.last is None else {as_size(*e.terms((node.last,), "sizes"))}
    if len(lengths) != 1 or last != lengths or not summand.shape.is_scalar:
        raise Unreadable(f"a sum runs over all the entries of vectors: {_ADVICE}")
    return e.build.apply("sum", _column(e.build, summand, entries, Shape.of(*lengths)))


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


RULES: Rules = {Binder: _summation}
