"""Makes terms, and finds the sizes of bare `I`, `0` and bold 1 from their places."""

from ..errors import ShapeError, Unreadable
from ..sizes import ONE, Shape, Size
from ..terms import Apply, Block, Constant, Named, Number, Term, number, zero
from ..theories import OPERATIONS
from . import limits


class Unsized(Unreadable):
    """Nothing in the text says how large an `I` is."""


class Builder:
    """An unknown size is a size name that starts with `?`. Each operation solves for those it can."""

    def __init__(self) -> None:
        self._gauge = limits.Gauge()
        self._unknowns = 0
        self._solved: dict[str, Size] = {}

    @property
    def has_unknowns(self) -> bool:
        return bool(self._unknowns)

    def unknown(self) -> Size:
        self._unknowns += 1
        return Size.of(f"?{self._unknowns}")

    def apply(self, operation: str, *arguments: Term) -> Term:
        if operation in ("add", "sub"):
            arguments = self.alike(*arguments)
        elif self._unknowns:
            self._unify(operation, [argument.shape for argument in arguments])
            arguments = tuple(map(self.update, arguments))
        return self.measured(Apply(operation, arguments))

    def _unify(self, operation: str, shapes: list[Shape]) -> None:
        """By the first signature that may fit. None makes a real of an unknown shape, as `exp(I)` would."""
        for signature in OPERATIONS[operation].shapes.signatures:
            pairs = [
                pair
                for both in zip(signature.arguments, shapes, strict=True)
                for pair in zip(*both, strict=True)
            ]
            if all(size == ONE for wanted, size in pairs if wanted == ONE):
                letters: dict[Size, Size] = {}
                for wanted, size in pairs:
                    self._equate(wanted if wanted.fixed else letters.setdefault(wanted, size), size)
                return

    def measured(self, term: Term) -> Term:
        self._gauge.check(term.unfolded)
        return term

    def inverse(self, term: Term) -> Term:
        return self.apply("pow", term, self.apply("neg", number(1)))

    def can_multiply(self, left: Term, right: Term) -> bool:
        a, b = left.shape, right.shape
        return a.is_scalar or b.is_scalar or a.columns == b.rows or _is_open(a.columns) or _is_open(b.rows)

    def alike(self, *terms: Term) -> tuple[Term, ...]:
        """Terms that must have one shape, as the sides of a sum or of an equation."""
        if all(term.shape == terms[0].shape for term in terms):
            return terms
        terms = tuple(map(self._loosen, terms))
        for term in terms[1:]:
            self._equate_shapes(terms[0].shape, term.shape)
        return tuple(map(self.update, terms))

    def block(self, rows: list[list[Term]]) -> Term:
        if len({len(row) for row in rows}) > 1:
            return self._ragged(rows)
        if any(not entry.shape.is_scalar for row in rows for entry in row):
            rows = [[self._loosen(entry) for entry in row] for row in rows]
            for row in rows:
                for entry, top in zip(row, rows[0], strict=True):
                    self._equate_shapes(entry.shape, Shape(row[0].shape.rows, top.shape.columns))
        return self.measured(Block(tuple(tuple(map(self.update, row)) for row in rows)))

    def _ragged(self, rows: list[list[Term]]) -> Term:
        """Rows of unequal length are in order only if blocks fill them out, as in `[R t; 0 0 1]`."""
        if all(entry.shape.is_scalar for row in rows for entry in row):
            lengths = ", ".join(str(len(row)) for row in rows)
            raise Unreadable(f"the rows of a matrix must be equally long, but these have {lengths} entries")
        return self.block([[self.block([row])] for row in rows])

    def _loosen(self, term: Term) -> Term:
        """A bare 0 may have any shape."""
        if isinstance(term, Number) and term.value == 0:
            return Constant("zero", Shape(self.unknown(), self.unknown()))
        return term

    def finish(self, term: Term, like: Shape | None = None) -> Term:
        """The term with every size known. `like` is the shape that it is expected to have."""
        is_bold_one = isinstance(term, Constant) and term.name == "ones"
        if like is not None and (is_bold_one or not like.is_scalar):
            term = self._loosen(term)
            self._equate_shapes(term.shape, like)
            self._equate(term.shape.rows, like.rows)  # in [I; 0] the columns size the I, and that the 0
        if not self._unknowns:
            return term
        for constant in self._open_constants(term):
            if constant.name != "zero":
                if like is not None and like.is_scalar and not term.shape.is_scalar:
                    raise ShapeError(f"{term} is a matrix, but a real is expected")
                name = "I" if constant.name == "I" else "ones"
                raise Unsized(f"nothing says how large {name} is here: write its size, as in {name}(n)")
        for constant in self._open_constants(term):
            self._equate_shapes(constant.shape, Shape(ONE, ONE))
        return self.update(term)

    def _open_constants(self, term: Term) -> list[Constant]:
        parts = self.update(term).walk()
        return [part for part in parts if isinstance(part, Constant) and any(map(_is_open, part.shape))]

    def update(self, term: Term) -> Term:
        """The term with the sizes solved so far."""
        if not self._solved or isinstance(term, Named):
            return term
        if isinstance(term, Constant):
            shape = Shape(*map(self._resolve, term.shape))
            if shape == term.shape:
                return term
            if term.name == "zero":
                return zero(shape)
            return number(1) if shape.is_scalar else Constant(term.name, shape, term.sized)
        parts = tuple(map(self.update, term.parts))
        is_same = all(new is old for new, old in zip(parts, term.parts, strict=True))
        return term if is_same else term.with_parts(parts)

    def _resolve(self, size: Size) -> Size:
        while not size.names.isdisjoint(self._solved):
            size = size.substituted(self._solved)
        return size

    def _equate_shapes(self, a: Shape, b: Shape) -> None:
        self._equate(a.rows, b.rows)
        self._equate(a.columns, b.columns)

    def _equate(self, a: Size, b: Size) -> None:
        """Solves a = b for an unknown, if one occurs just once. A clash is left for the term to report."""
        if a == b:
            return
        difference = (self._resolve(a) + self._resolve(b) * Size.of(-1)).monomials
        everywhere = [name for names, _ in difference for name in names]
        for names, count in difference:
            for unknown in (name for name in names if name[0] == "?" and everywhere.count(name) == 1):
                rest = [(others, -times) for others, times in difference if others != names]
                if quotient := _divide(rest, [name for name in names if name != unknown], count):
                    self._solved[unknown] = quotient
                    return


def _divide(monomials: list[tuple[tuple[str, ...], int]], names: list[str], count: int) -> Size | None:
    quotient = []
    for others, times in monomials:
        if times % count or times // count < 0 or any(others.count(n) < names.count(n) for n in names):
            return None
        left = list(others)
        for name in names:
            left.remove(name)
        quotient.append((tuple(left), times // count))
    return Size(quotient) if quotient else None


def _is_open(size: Size) -> bool:
    return any(name[0] == "?" for name in size.names)
