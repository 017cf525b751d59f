"""The kernel's normal form: sums of (rational) × (commuting scalars) × (word of matrices).

Equal polynomials have equal values at every size, wherever their atoms are defined.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, reduce
from operator import mul
from typing import Any

from flint import fmpq

from ...algebra.shapes import RESULT_SHAPES
from ...algebra.sizes import ONE, SCALAR, Shape, Size

Rational = int | fmpq
Monomial = tuple[tuple["Atom", int], ...]  # scalars with their exponents, sorted
Word = tuple["Atom", ...]  # a product of matrices; the empty word is the identity
Terms = dict[tuple[Monomial, Word], Rational]

MAX_PRODUCT = 250_000  # pairs of terms in one multiplication
MAX_POWER = 200_000  # bits in a coefficient of a power
remembered = lru_cache(maxsize=1 << 15)

OPERATIONS: dict[str, Callable[..., "Poly"]] = {}  # by name; operations.py fills it
_SHAPES = RESULT_SHAPES | dict.fromkeys(("inverse", "reciprocal", "power"), lambda shape, *_: shape)
_SYMMETRIC = {"symmetric", "diag", "dft", "conjugate dft", "reversal"}
_COMMUTE_WITH_TRANSPOSE = {"inverse", "power", "kron", "hadamard", "reciprocal"}
_REAL_VALUED = {"sqrt", "log", "arctan", "rank", "norm1", "norminf", "rownorms"}
_CONJUGATES = {"complex": "conjugate", "conjugate": "complex", "dft": "conjugate dft", "conjugate dft": "dft"}


class Rejected(Exception):
    """The kernel cannot read this claim, or this step does not follow."""


class Atom(str):
    """What the normal form does not look into: a leaf such as a symbol, or an operation on polynomials.

    It is its own canonical spelling, so atoms compare, sort and hash as text does. A leaf's last argument is
    its shape.
    """

    operation: str
    arguments: tuple[Any, ...]
    parts: tuple["Poly", ...]
    shape: Shape
    is_row: bool
    is_column: bool
    is_real: bool

    def __new__(cls, operation: str, *arguments: Any) -> "Atom":
        spelled = (repr(argument) if type(argument) is str else str(argument) for argument in arguments)
        atom = super().__new__(cls, f"{operation}({','.join(spelled)})")
        atom.operation, atom.arguments = operation, arguments
        atom.parts = arguments if isinstance(arguments[0], Poly) else ()
        atom.shape = _SHAPES[operation](*(part.shape for part in atom.parts)) if atom.parts else arguments[-1]
        atom.is_row, atom.is_column = atom.shape.rows == ONE, atom.shape.columns == ONE
        has_imaginary_part = operation in _CONJUGATES or operation == "imaginary"
        atom.is_real = operation in _REAL_VALUED or (
            not has_imaginary_part and all(part.is_real for part in atom.parts)
        )
        return atom

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.operation, *self.arguments)

    @property
    def poly(self) -> "Poly":
        return Poly(self.shape, {(((self, 1),), ()) if self.is_row and self.is_column else ((), (self,)): 1})

    @cached_property
    def inside(self) -> frozenset["Atom"]:
        """This atom and all those in its arguments, at any depth."""
        return frozenset((self,)).union(*(part.inside for part in self.parts))

    @cached_property
    def square(self) -> "Poly | None":
        """What a square root squares to."""
        return self.parts[0] if self.operation == "sqrt" else constant(-1) if self == IMAGINARY else None


class Poly:
    """A matrix of a known shape. A scalar is 1×1 and has only empty words. Never changed once made."""

    def __init__(self, shape: Shape, terms: Terms) -> None:
        self.shape, self.terms = shape, terms

    def __add__(self, other: "Poly | Rational") -> "Poly":
        return total(self.shape, (self, other if isinstance(other, Poly) else constant(other)))

    def __sub__(self, other: "Poly | Rational") -> "Poly":
        return self + -other

    def __neg__(self) -> "Poly":
        return self * -1

    def __mul__(self, other: "Poly | Rational") -> "Poly":
        if not isinstance(other, Poly):
            return Poly(self.shape, {key: c * other for key, c in self.terms.items()} if other else {})
        if len(self.terms) * len(other.terms) > MAX_PRODUCT:
            raise Rejected("a product has too many terms")
        return Poly(_product_shape(self.shape, other.shape), _multiply(self.terms, other.terms))

    def __pow__(self, exponent: int) -> "Poly":
        bits = max((fmpq(c).height_bits() for c in self.terms.values()), default=1)
        if not 0 <= exponent * bits <= MAX_POWER or not self.shape.is_square:
            raise Rejected("this power is out of range")
        if exponent < 2:
            return self if exponent else identity(self.shape.rows)
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms and self.shape == other.shape

    def __hash__(self) -> int:
        return hash(frozenset(self.terms))

    def __repr__(self) -> str:
        return self._spelling

    @cached_property
    def _spelling(self) -> str:
        terms = (
            "*".join((str(c), *(f"{atom}^{k}" for atom, k in monomial), *word))
            for (monomial, word), c in sorted(self.terms.items())
        )
        return f"[{self.shape}|{'+'.join(terms)}]"

    @cached_property
    def atoms(self) -> frozenset[Atom]:
        scalars = [atom for monomial, _ in self.terms for atom, _ in monomial]
        return frozenset(scalars).union(*(word for _, word in self.terms))

    @cached_property
    def inside(self) -> frozenset[Atom]:
        return self.atoms.union(*(atom.inside for atom in self.atoms if atom.parts))

    @property
    def is_real(self) -> bool:
        return all(atom.is_real for atom in self.atoms)

    @property
    def number(self) -> Rational | None:
        """c, if this is c times the identity (or c itself) for a rational c."""
        return None if self.atoms else self.terms.get(((), ()), 0)

    def by_word(self) -> list[tuple["Poly", Word]]:
        """Each word, with the scalar that multiplies it."""
        return [
            (Poly(SCALAR, {(monomial, ()): c for monomial, c in scalars}), word)
            for word, scalars in _grouped(self.terms)
        ]

    def linearly(self, shape: Shape, image: Callable[[Word], "Poly"]) -> "Poly":
        """The result of the linear map that takes each word to its image."""
        return total(shape, (scalar * image(word) for scalar, word in self.by_word()))

    def mapped(self, image: Callable[[Atom], "Poly"]) -> "Poly":
        """This polynomial with each atom replaced by its image."""

        def term(monomial: Monomial, word: Word, c: Rational) -> Poly:
            scalars = (image(a) ** k if k > 0 else OPERATIONS["inverse"](image(a)) ** -k for a, k in monomial)
            return (
                product([*scalars, *map(image, word)] if word else [*scalars, identity(self.shape.rows)]) * c
            )

        return total(self.shape, (term(*key, c) for key, c in self.terms.items()))

    @cached_property
    def T(self) -> "Poly":
        if self.shape == SCALAR:
            return self
        return self.linearly(self.shape.transposed, lambda word: _transposed(word, self.shape.rows))

    @cached_property
    def conj(self) -> "Poly":
        return self if self.is_real else self.mapped(_conjugate)

    @property
    def H(self) -> "Poly":
        return self.conj.T


def constant(value: Rational) -> Poly:
    return Poly(SCALAR, {((), ()): value} if value else {})


def identity(size: Size) -> Poly:
    return Poly(Shape(size, size), {((), ()): 1})


def of_word(word: Word, size: Size = ONE) -> Poly:
    """The word as a polynomial. `size` is that of the identity, should it be empty."""
    return (
        Poly(Shape(word[0].shape.rows, word[-1].shape.columns), {((), word): 1}) if word else identity(size)
    )


def of_size(size: Size) -> Poly:
    """A size as a real."""
    terms = (product(Atom("size", name, SCALAR).poly for name in names) * c for names, c in size.monomials)
    return total(SCALAR, terms)


def total(shape: Shape, polys: Iterable[Poly]) -> Poly:
    terms: Terms = {}
    for poly in polys:
        if poly.shape != shape:
            raise Rejected("a sum needs equal shapes")
        for key, c in poly.terms.items():
            terms[key] = terms.get(key, 0) + c
    return Poly(shape, {key: c for key, c in terms.items() if c})


def product(polys: Iterable[Poly]) -> Poly:
    factors = list(polys)
    return reduce(mul, factors) if factors else constant(1)


def trace(poly: Poly) -> Poly:
    if not poly.shape.is_square:
        raise Rejected("a trace needs a square matrix")
    return poly.linearly(SCALAR, lambda word: _trace(word) if word else of_size(poly.shape.rows))


IMAGINARY = Atom("imaginary", SCALAR)
PI = Atom("pi", SCALAR)


@remembered
def _meet(left: Atom, right: Atom) -> Poly | None:
    from .blocks import meet  # its table is written in polynomials

    return meet(left, right)


def _product_shape(a: Shape, b: Shape) -> Shape:
    if a is SCALAR or b is SCALAR:
        return b if a is SCALAR else a
    return RESULT_SHAPES["mul"](a, b)


def _grouped(terms: Terms) -> Iterable[tuple[Word, list[tuple[Monomial, Rational]]]]:
    groups: dict[Word, list[tuple[Monomial, Rational]]] = {}
    for (monomial, word), c in terms.items():
        groups.setdefault(word, []).append((monomial, c))
    return groups.items()


def _multiply(left: Terms, right: Terms) -> Terms:
    terms: Terms = {}
    rights = _grouped(right)
    for u, left_scalars in _grouped(left):
        for v, right_scalars in rights:
            for (released, word), k in _concatenate(u, v).items():
                for m, a in left_scalars:
                    for n, b in right_scalars:
                        for monomial, c in _multiply_scalars(m + n + released):
                            terms[monomial, word] = terms.get((monomial, word), 0) + a * b * c * k
    return {key: c for key, c in terms.items() if c}


@remembered
def _multiply_scalars(factors: Monomial) -> list[tuple[Monomial, Rational]]:
    exponents: dict[Atom, int] = {}
    for atom, k in factors:
        exponents[atom] = exponents.get(atom, 0) + k
    squares = []
    for atom, k in exponents.items():
        if k > 1 and atom.square is not None:
            squares.append(atom.square ** (k // 2))
            exponents[atom] = k % 2
    rest = Poly(SCALAR, {(tuple(sorted(pair for pair in exponents.items() if pair[1])), ()): 1})
    return [(monomial, c) for (monomial, _), c in product([rest, *squares]).terms.items()]


@remembered
def _concatenate(left: Word, right: Word) -> Terms:
    """The product of two words. A stretch from a row to a column is a scalar, and leaves the word."""
    if left and right:
        if (met := _meet(left[-1], right[0])) is not None:
            return _multiply(_multiply({((), left[:-1]): 1}, met.terms), {((), right[1:]): 1})
        start = next((i for i, letter in enumerate(left) if letter.is_row), None)
        stop = next((i + 1 for i, letter in enumerate(right) if letter.is_column), None)
        if start is not None and stop is not None:
            return _multiply(
                _trace(left[start:] + right[:stop]).terms, {((), left[:start] + right[stop:]): 1}
            )
    return {((), left + right): 1}


@remembered
def _trace(word: Word) -> Poly:
    """A word's trace, spelled alike for all of its rotations and those of its transpose."""
    start = next((i for i, letter in enumerate(word) if letter.is_row), None)
    if start or (start is None and len(word) > 1 and _meet(word[-1], word[0]) is not None):
        return trace(of_word(word[start or -1 :]) * of_word(word[: start or -1]))

    def least(word: Word) -> Word:
        return word if word[0].is_row else min(word[i:] + word[:i] for i in range(len(word)))

    mirrored, sign = (), 1
    for letter in reversed(word):
        (((_, turned), c),) = _transposed((letter,), ONE).terms.items()
        mirrored, sign = mirrored + turned, sign * c
    word, mirrored = least(word), least(mirrored)
    if word == mirrored and sign != 1:
        return constant(0)
    return Atom("tr", of_word(min(word, mirrored))).poly * (1 if word <= mirrored else sign)


@remembered
def _transposed(word: Word, size: Size) -> Poly:
    """A letter's transpose is always a rational times one letter."""
    if len(word) != 1:
        return product(_transposed((letter,), ONE) for letter in reversed(word)) if word else identity(size)
    (letter,) = word
    if letter.operation in _SYMMETRIC or letter.operation == "skew":
        return -letter.poly if letter.operation == "skew" else letter.poly
    if letter.operation in _COMMUTE_WITH_TRANSPOSE:
        turned = OPERATIONS[letter.operation](*(part.T for part in letter.parts))
        if [(monomial, len(word)) for monomial, word in turned.terms] == [((), 1)]:
            return turned
    return letter.parts[0] if letter.operation == "transpose" else Atom("transpose", letter.poly).poly


@remembered
def _conjugate(atom: Atom) -> Poly:
    if atom.is_real or atom == IMAGINARY:
        return atom.poly if atom.is_real else -atom.poly
    if atom.operation in _CONJUGATES:
        return Atom(_CONJUGATES[atom.operation], *atom.arguments).poly
    return OPERATIONS[atom.operation](*(part.conj for part in atom.parts))
