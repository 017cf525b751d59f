"""Spells the values and derivatives of unknown functions."""

from ....algebra.symbols import Function, Image
from ....algebra.terms import Symbol, Term, apply, number
from ...kernel.polynomials import Atom, Poly
from ..agenda import tidy_inside
from ..spelling import SPELLINGS, to_term


def _image(f: Poly, u: Poly, argument: Term, order: int = 0) -> Term:
    (letter,) = f.atoms
    qualifiers = frozenset(() if letter.is_real else {"complex"})
    image = Image(Function(letter.arguments[0], f.shape, qualifiers, takes=(u.shape,)), (argument,), order)
    return apply("conj", image) if letter.operation == "conjugate function" else image


def _of_image(atom: Atom) -> Term:
    f, order, u = atom.parts
    return _image(f, u, to_term(u), int(order.number or 0))


def _of_entry(atom: Atom, derivative: str) -> Term:
    """A derivative is taken by a symbol, so any other argument is shown as a symbol of its own spelling."""
    f, *positions, u = atom.parts
    argument = to_term(u)
    if derivative == "hess" and f.shape.is_scalar:
        return _image(f, u, argument, 2)
    variable = argument if isinstance(argument, Symbol) else Symbol(f"({argument})", u.shape)
    image, (i, j) = _image(f, u, variable), (*map(to_term, positions), number(1))[:2]
    return apply(derivative, image if f.shape.is_scalar else apply("entry", image, i, j), variable)


SPELLINGS["image"] = _of_image
SPELLINGS["jacobian"] = lambda atom: _image(atom.parts[0], atom.parts[1], to_term(atom.parts[1]), 1)
SPELLINGS["hessian"] = lambda atom: _of_entry(atom, "hess")
SPELLINGS["entry gradient"] = lambda atom: _of_entry(atom, "grad")
for _name in ("image", "jacobian", "hessian", "entry gradient"):
    tidy_inside(_name)
for _name in ("function", "complex function", "conjugate function"):
    SPELLINGS[_name] = lambda letter: Symbol(*letter.arguments)
