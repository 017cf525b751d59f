"""Gradients, by the chain rule run backwards over a polynomial in which the variable has no qualifiers."""

from collections.abc import Callable

from flint import fmpq

from ...algebra.sizes import SCALAR, Shape
from .blocks import ones
from .operations import circ, cos, hadamard, inverse, power, sin
from .polynomials import Atom, Poly, Rejected, identity, of_word, total, trace
from .statements import Statement, invertible, positive


def _unvec(weight: Poly, a: Poly) -> Poly:
    def of_column(word: tuple[Atom, ...]) -> Poly:
        *front, last = word
        if last.operation != "vec":
            raise Rejected("no rule differentiates this vec")
        matrix = last.parts[0]
        for letter in reversed(front):
            if letter.operation != "kron" or matrix.shape != tuple(
                p.shape.columns for p in letter.parts[::-1]
            ):
                raise Rejected("no rule differentiates this vec")
            matrix = letter.parts[1] * matrix * letter.parts[0].T
        return matrix

    return weight.linearly(a.shape, of_column)


def _unkron(weight: Poly, _: Poly, a: Poly, b: Poly) -> list[Poly]:
    def factors(word: tuple[Atom, ...]) -> tuple[Poly, ...]:
        found = word[0].parts if word else (identity(a.shape.rows), identity(b.shape.rows))
        if [letter.operation for letter in word] not in ([], ["kron"]) or found[0].shape != a.shape:
            raise Rejected("no rule differentiates this Kronecker product")
        return found

    return [
        weight.linearly(a.shape, lambda word: factors(word)[0] * trace(factors(word)[1].T * b)),
        weight.linearly(b.shape, lambda word: factors(word)[1] * trace(factors(word)[0].T * a)),
    ]


def _uncirc(weight: Poly, x: Poly) -> Poly:
    def of_outer_product(word: tuple[Atom, ...]) -> Poly:
        cut = next((i for i, letter in enumerate(word) if letter.is_row), None)
        if cut is None or not x.shape.is_column:
            raise Rejected("no rule differentiates this circulant")
        return circ(of_word(word[cut:])).T * of_word(word[:cut])

    return weight.linearly(x.shape, of_outer_product)


def _unpower(weight: Poly, _: Poly, base: Poly, exponent: Poly) -> list[Poly]:
    if base.shape != SCALAR:
        raise Rejected("no rule differentiates a matrix to a symbolic power")
    return [weight * exponent * power(base, exponent - 1)]


# Given G and y = f(a, ...), each row gives the W, ... for which tr(G'*dy) = tr(W'*da) + ...
PULLBACKS: dict[str, Callable[..., list[Poly]]] = {
    "transpose": lambda g, y, a: [g.T],
    "tr": lambda g, y, a: [g * identity(a.shape.rows)],
    "inverse": lambda g, y, a: [-(y.T * g * y.T)],
    "det": lambda g, y, a: [g * y * inverse(a).T],
    "power": _unpower,
    "sqrt": lambda g, y, a: [g * inverse(y) * fmpq(1, 2)],
    "log": lambda g, y, a: [g * inverse(a)],
    "exp": lambda g, y, a: [g * y],
    "sin": lambda g, y, a: [g * cos(a)],
    "cos": lambda g, y, a: [-(g * sin(a))],
    "arctan": lambda g, y, a: [g * inverse(a * a + 1)],
    "diag": lambda g, y, a: [hadamard(g, identity(a.shape.rows)) * ones(a.shape.rows)],
    "hadamard": lambda g, y, a, b: [hadamard(g, b), hadamard(g, a)],
    "kron": _unkron,
    "vec": lambda g, y, a: [_unvec(g, a)],
    "circ": lambda g, y, a: [_uncirc(g, a)],
}

# The gradient may exist where these fail, as that of norm(x)^3 does at 0. So they are owed, not assumed.
SMOOTH_WHERE: dict[str, Callable[[Poly], Statement]] = {"sqrt": positive, "det": invertible}


def gradient(function: Poly, variable: Atom) -> tuple[Poly, list[Statement]]:
    """The gradient, and what must be shown for it to be right."""
    owed: list[Statement] = []
    shape: Shape = variable.shape

    def through_atom(atom: Atom, weight: Poly) -> Poly:
        if atom == variable:
            return weight
        if atom.operation not in PULLBACKS:
            raise Rejected(f"no rule differentiates {atom.operation}")
        if atom.operation in SMOOTH_WHERE:
            owed.append(SMOOTH_WHERE[atom.operation](*atom.parts))
        weights = PULLBACKS[atom.operation](weight, atom.poly, *atom.parts)
        return total(shape, map(through, atom.parts, weights))

    def through(poly: Poly, weight: Poly) -> Poly:
        shares: dict[Atom, list[Poly]] = {atom: [] for atom in sorted(poly.atoms) if variable in atom.inside}
        for (monomial, word), c in poly.terms.items():
            for i, (atom, k) in enumerate(monomial):
                if atom in shares:
                    lowered = monomial[:i] + ((atom, k - 1),) * (k != 1) + monomial[i + 1 :]
                    shares[atom].append(trace(weight.T * Poly(poly.shape, {(lowered, word): c * k})))
            for i, letter in enumerate(word):
                if letter in shares:
                    before, after = (
                        of_word(word[:i], poly.shape.rows),
                        of_word(word[i + 1 :], poly.shape.columns),
                    )
                    shares[letter].append(Poly(SCALAR, {(monomial, ()): c}) * (before.T * weight * after.T))
        return total(shape, (through_atom(atom, total(atom.shape, parts)) for atom, parts in shares.items()))

    return through(function, identity(SCALAR.rows)), owed
