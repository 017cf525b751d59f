"""Relations for powers whose exponents are sizes."""

from ...algebra.sizes import SCALAR
from ..kernel.polynomials import Atom, Poly, constant, product
from ..kernel.statements import positive
from .arguments import is_negated, split
from .state import Search


def symbolic_power(search: Search, atom: Atom) -> None:
    base, k = atom.parts
    if base.shape == SCALAR and search.signs.show(positive(base)):
        search.define(atom, "power_of_positive", base, k)
        return
    if parts := (k, -k) if is_negated(k) else split(search, atom, ("power",)):
        if len(k.terms) > 1 and (offset := k.terms.get(((), ()), 0)) < 0:
            parts = k, constant(-offset)
        relation = search.use("power_of_sum", base, *parts) or search.use(
            "power_of_sum_if_invertible", base, *parts
        )
        search.algebra.define(atom, relation)
    elif base.shape != SCALAR:
        _matrix_power(search, atom)
    else:
        _scalar_power(search, atom)


def _matrix_power(search: Search, atom: Atom) -> None:
    base, k = atom.parts
    search.define(atom, "power_of_idempotent", base, k)
    search.learn("powers_intertwine", base, base, base, k)
    if len(base.by_word()) == 1 and (c := base.by_word()[0][0]) != constant(1):
        search.define(atom, "power_of_multiple", c, Poly(base.shape, {((), base.by_word()[0][1]): 1}), k)
    values = search.values
    for x in (value for value in values if value.shape.rows == base.shape.rows and len(value.terms) == 1):
        for b in values:
            if b.shape == (x.shape.columns,) * 2 and atom not in x.inside | b.inside and x.atoms:
                search.learn("powers_intertwine", base, x, b, k)


def _scalar_power(search: Search, atom: Atom) -> None:
    base, k = atom.parts
    c, powers = search.factored(base)
    pieces = [constant(c)] * (c != 1) + [factor for factor, j in powers for _ in range(j)]
    if divisor := next((factor for factor, j in powers if j < 0), None):
        search.define(atom, "power_of_multiple", divisor, base, k)
    elif len(pieces) > 1:
        search.define(atom, "power_of_multiple", pieces[0], product(pieces[1:]), k)
    elif c < 0 and c != -1:
        search.define(atom, "power_of_multiple", constant(-1), -base, k)
    elif c == -1 or any(inner.square is not None for inner in base.atoms):
        search.learn("power_of_multiple", base, base, k)
