"""Immutable terms, checked for shape when built. A term keeps the form in which it was written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from operator import add

from .errors import ShapeError
from .shapes import RESULT_SHAPES
from .sizes import SCALAR, Shape, Size


class Term:
    """An expression with a shape. A real is a 1×1 term."""

    shape: Shape

    @property
    def parts(self) -> tuple["Term", ...]:
        return ()

    def walk(self) -> Iterator["Term"]:
        """Each distinct subterm once, this one first."""
        seen: set[Term] = set()
        waiting: list[Term] = [self]
        while waiting:
            if (term := waiting.pop()) not in seen:
                seen.add(term)
                yield term
                waiting.extend(reversed(term.parts))

    @cached_property
    def symbols(self) -> tuple["Symbol", ...]:
        return tuple(term for term in self.walk() if isinstance(term, Symbol))

    def replace(self, replacements: Mapping["Term", "Term"]) -> "Term":
        """This term with subterms replaced. A name whose body changes gives way to the new body."""
        if self in replacements:
            return replacements[self]
        parts = tuple(part.replace(replacements) for part in self.parts)
        return self if parts == self.parts else self.with_parts(parts)

    def with_parts(self, parts: tuple["Term", ...]) -> "Term":
        return self

    def __str__(self) -> str:
        from .printing import to_text

        return to_text(self)

    def _repr_latex_(self) -> str:
        from .printing import to_latex

        return f"${to_latex(self)}$"


@dataclass(frozen=True)
class Number(Term):
    """A rational. `digits` is the decimal as it was typed, if it was one."""

    value: Fraction
    digits: str | None = field(default=None, compare=False)
    shape: Shape = field(default=SCALAR, init=False, repr=False, compare=False)

    def __hash__(self) -> int:
        return hash(self.value.as_integer_ratio())  # a Fraction's own hash is slow


@dataclass(frozen=True)
class Symbol(Term):
    """A declared unknown. Its entries are real unless `complex` is among its qualifiers."""

    name: str
    shape: Shape = SCALAR
    qualifiers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Dimension(Term):
    """A size name used as a real or as an exponent."""

    name: str
    shape: Shape = field(default=SCALAR, init=False, repr=False, compare=False)


@dataclass(frozen=True)
class Constant(Term):
    """`I`, `zero`, `ones`, `pi`, `imaginary` (the unit) or `dft`, whose entries are exp(-2πi jk/n)."""

    name: str
    shape: Shape = SCALAR
    sized: bool = field(default=False, compare=False)  # written with its size, as in I(n)


@dataclass(frozen=True)
class Named(Term):
    """A name made with `:=`. It prints as the name and means its body."""

    name: str
    body: Term
    shape: Shape = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "shape", self.body.shape)

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.body,)

    def with_parts(self, parts: tuple[Term, ...]) -> Term:
        return parts[0]


@dataclass(frozen=True)
class Apply(Term):
    """An operation of `RESULT_SHAPES` on its arguments."""

    operation: str
    arguments: tuple[Term, ...]
    shape: Shape = field(init=False, repr=False, compare=False)
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        shapes = [argument.shape for argument in self.arguments]
        try:
            object.__setattr__(self, "shape", RESULT_SHAPES[self.operation](*shapes))
        except ShapeError as clash:
            found = " and ".join(f"{term} is {term.shape}" for term in self.arguments)
            raise ShapeError(
                f"{_SIGNS.get(self.operation, self.operation)} {clash.cause}, but {found}"
            ) from None
        object.__setattr__(self, "_hash", hash((self.operation, self.arguments)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[str, tuple[Term, ...]]]:
        return Apply, (self.operation, self.arguments)  # the stored hash is good in one process only

    @property
    def parts(self) -> tuple[Term, ...]:
        return self.arguments

    def with_parts(self, parts: tuple[Term, ...]) -> Term:
        return Apply(self.operation, parts)


_SIGNS = {"add": "a sum", "sub": "a difference", "mul": "a product", "div": "a quotient", "pow": "a power"}


@dataclass(frozen=True)
class Block(Term):
    """A literal, as rows of entries. An entry may itself be a matrix."""

    rows: tuple[tuple[Term, ...], ...]
    shape: Shape = field(init=False, repr=False, compare=False)
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        heights = [row[0].shape.rows for row in self.rows]
        widths = [entry.shape.columns for entry in self.rows[0]]
        for height, row in zip(heights, self.rows, strict=True):
            if [entry.shape for entry in row] != [Shape(height, width) for width in widths]:
                found = "; ".join(", ".join(str(entry.shape) for entry in row) for row in self.rows)
                raise ShapeError(f"the entries of a matrix must line up, but their shapes are [{found}]")
        object.__setattr__(self, "shape", Shape(reduce(add, heights), reduce(add, widths)))
        object.__setattr__(self, "_hash", hash(self.rows))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return Block, (self.rows,)

    @property
    def parts(self) -> tuple[Term, ...]:
        return tuple(entry for row in self.rows for entry in row)

    def with_parts(self, parts: tuple[Term, ...]) -> Term:
        width = len(self.rows[0])
        return Block(tuple(parts[start : start + width] for start in range(0, len(parts), width)))


def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def apply(operation: str, *arguments: Term) -> Apply:
    return Apply(operation, arguments)


def identity(size: Size) -> Constant:
    return Constant("I", Shape(size, size))


def zero(shape: Shape) -> Term:
    return number(0) if shape.is_scalar else Constant("zero", shape)
