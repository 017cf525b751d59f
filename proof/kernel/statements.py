"""What the kernel can know: that a polynomial is zero, is not, or has a sign."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...algebra.sizes import ONE, SCALAR, Size
from .operations import cos, det, diag, squared_norm, vec
from .polynomials import Atom, Poly, Rejected, remembered


class Statement(NamedTuple):
    """`poly sign 0`. It also says that the polynomial is defined.

    Only scalars are `!=`. `>` and `>=` say that a scalar is real, or that a matrix is Hermitian and positive
    definite or semidefinite.
    """

    poly: Poly
    sign: str

    @property
    def is_evident(self) -> bool:
        if (c := self.poly.number) is None:
            return False
        return {"=": c == 0, "!=": c != 0, ">": c > 0, ">=": c >= 0 and self.poly.shape.is_square}[self.sign]


class Inference(NamedTuple):
    premises: tuple[Statement, ...]
    conclusion: Statement


@dataclass(frozen=True)
class Rule:
    """A function from arguments to premises and, last, a conclusion.

    `shapes` has two characters for each argument: "mn nm" is an m×n and an n×m matrix, and "11" a scalar.
    """

    function: Callable[..., tuple[Statement, ...]]
    shapes: str | None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def meaning(self) -> str:
        return self.function.__doc__ or self.name.replace("_", " ")

    def __call__(self, *arguments: Any) -> tuple[Statement, ...]:
        if self.shapes:
            sizes: dict[str, Size] = {"1": ONE, "3": Size.of(3)}
            for shape, argument in zip(self.shapes.split(), arguments, strict=True):
                if [sizes.setdefault(*pair) for pair in zip(shape, argument.shape, strict=True)] != [
                    *argument.shape
                ]:
                    raise Rejected(f"{self.name} needs the shapes {self.shapes}")
        return self.function(*arguments)


class Table(dict[str, Rule]):
    def rule(self, shapes: str | None = None) -> Callable[[Callable[..., tuple[Statement, ...]]], Rule]:
        return lambda function: self.setdefault(function.__name__, Rule(function, shapes))


Sequent = tuple[Statement, ...]


def zero(a: Poly) -> Statement:
    return Statement(a, "=")


def equal(a: Poly, b: Poly) -> Statement:
    return zero(a - b)


def nonzero(a: Poly) -> Statement:
    return Statement(a if a.shape == SCALAR else squared_norm(a), "!=")


def invertible(a: Poly) -> Statement:
    return nonzero(det(a))


def positive(a: Poly) -> Statement:
    return Statement(a, ">")


def nonnegative(a: Poly) -> Statement:
    return Statement(a, ">=")


def real(a: Poly) -> Statement:
    return equal(a, a.conj)


DOMAINS: dict[str, Callable[[Poly], Statement]] = {
    "inverse": invertible,
    "reciprocal": lambda a: invertible(diag(vec(a))),
    "sqrt": nonnegative,
    "log": positive,
    "arctan": real,
    "tan": lambda a: nonzero(cos(a)),
}


def conditions(polys: Iterable[Poly]) -> list[Statement]:
    """What must hold for these polynomials to be defined, innermost first."""
    found: dict[Statement, None] = {}
    for poly in polys:
        for atom in sorted(atom for atom in poly.atoms if atom.parts):
            found.update(_conditions(atom))
        divisors = {atom for monomial, _ in poly.terms for atom, k in monomial if k < 0}
        found.update((nonzero(atom.poly), None) for atom in sorted(divisors))
    return list(found)


@remembered
def _conditions(atom: Atom) -> dict[Statement, None]:
    own = [DOMAINS[atom.operation](*atom.parts)] if atom.operation in DOMAINS else []
    return dict.fromkeys(conditions(atom.parts) + own)
