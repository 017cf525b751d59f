"""Gradients, by the chain rule run backwards. Each kind of atom brings its own derivative."""

from ....algebra.sizes import SCALAR, Shape
from ....algebra.terms import Symbol, Term
from ..limits import Rejected
from ..polynomials import Atom, Poly, identity, of_word, total, trace
from ..reading import Reader, letter_of
from ..statements import Statement
from ..tables import BINDERS


def gradient(function: Poly, variable: Atom) -> tuple[Poly, list[Statement]]:
    """The gradient, and what must be shown for it to be right."""
    owed: list[Statement] = []
    shape: Shape = variable.shape

    def through_atom(atom: Atom, weight: Poly) -> Poly:
        if atom == variable:
            return weight
        if (derivative := atom.kind.derivative) is None:
            raise Rejected(f"no rule differentiates {atom.operation}")
        owed.extend(derivative.smooth_where(*atom.parts))
        weights = derivative.pullback(weight, atom.poly, *atom.parts)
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


def _read_gradient(reader: Reader, owed: list[Statement], function: Term, variable: Term) -> Poly:
    """Differentiates with the variable's entries independent, and only then applies its qualifiers."""
    if not isinstance(variable, Symbol) or "complex" in variable.qualifiers:
        raise Rejected("a gradient needs a real variable")
    (free,) = letter_of(variable, qualified=False).atoms
    point = reader.leaf(variable)
    if point == free.poly:
        result, smoothness = gradient(reader.values[function].poly, free)
        owed += smoothness
        return result

    def at_point(atom: Atom) -> Poly:
        if free not in atom.inside or atom == free:
            return point if atom == free else atom.poly
        return atom.rebuilt(lambda part: part.mapped(at_point))

    unqualified = reader.inner(frozenset({variable})).read(function)
    result, smoothness = gradient(unqualified.poly, free)
    owed += [Statement(poly.mapped(at_point), sign) for poly, sign in (*unqualified.owed, *smoothness)]
    return result.mapped(at_point)


BINDERS["grad"] = _read_gradient
