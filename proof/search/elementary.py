"""Brings roots, logarithms, exponentials, powers and angles to a common form."""

from itertools import combinations

from flint import fmpq

from ...algebra.sizes import SCALAR
from ..kernel.operations import cos, exp, inverse, is_integer, sin, sqrt
from ..kernel.polynomials import IMAGINARY, PI, Atom, Poly, constant, product
from ..kernel.statements import positive
from .factoring import Factored, multiplied, primes
from .orders import only_atom, powers_of, scalar, terms
from .state import Search

HALF = fmpq(1, 2)
_LARGEST_MULTIPLE = 64  # of an angle, that is written out


def reciprocal(search: Search, atom: Atom) -> None:
    """1/(a*b) is 1/a * 1/b."""
    if atom.shape != SCALAR:
        return
    c, powers = search.factored(atom.parts[0])
    if all(k < 0 or search.inverse(f) for f, k in powers):
        relation = atom.poly - multiplied([(f, -k) for f, k in powers]) * (1 / c)
        if search.algebra.is_zero(relation):
            search.algebra.define(atom, relation)


def _signed(search: Search, poly: Poly, sign: str) -> tuple[Factored, Factored]:
    """A scalar's factors that have this sign (turned if need be), and the others, with -1 if that is left over."""
    c, powers = search.factored(poly)
    signed, others, turns = primes(c), [], int(c < 0)
    for factor, k in powers:
        turn = search.signs.sign_of(factor, sign)
        (signed if turn else others).append((factor * (turn or 1), k))
        turns += k * (turn < 0)
    return signed, others + [(constant(-1), 1)] * (turns % 2)


def _rational_root(number: fmpq) -> Poly:
    return multiplied([(sqrt(prime), k) for prime, k in primes(number)]) if number else constant(0)


def _denested(a: Poly) -> Poly | None:
    """The root of p + q*sqrt(r), for rationals with p^2 - q^2*r a square."""
    if len(a.terms) != 2 or (p := a.terms.get(((), ()))) is None or (square := ((a - p) ** 2).number) is None:
        return None
    if p < 0 or p * p < square or (d := _rational_root(fmpq(p * p - square)).number) is None:
        return None
    sign = 1 if all(c > 0 for c in a.terms.values()) else -1
    return _rational_root((p + d) * HALF) + _rational_root((p - d) * HALF) * sign


def root(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    if denested := _denested(a):
        search.define(atom, "square_root", a, denested)
        return
    signed, others = _signed(search, a, ">=")
    parts = []
    for factor, k in signed:
        if k % 2 and (inner := only_atom(factor)) and inner.operation == "exp":
            search.define(inner, "exp_of_sum", *[inner.parts[0] * HALF] * 2)
            return
        parts.append((sqrt(factor), k))
    for factor, k in others:
        if k // 2 and factor.is_real and search.holds("squares_are_nonnegative", constant(1), factor):
            parts.append((sqrt(factor * factor), k // 2))
    parts.append((sqrt(product(factor for factor, k in others if k % 2)), 1))
    if all(k > 0 or search.inverse(part) for part, k in parts) and (value := multiplied(parts)) != atom.poly:
        if search.signs.multiply([multiplied([pair]) for pair in parts], ">=", 1):
            search.define(atom, "square_root", a, value)


def logarithm(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    if inner := only_atom(a):
        if inner.operation == "exp":
            search.define(atom, "log_of_exp", *inner.parts)
        elif inner.operation == "sqrt":
            search.define(atom, "log_of_product", a, a)
        return
    pieces, others = _signed(search, a, ">")
    pieces += [(factor * factor, k // 2) for factor, k in others if k % 2 == 0]
    pieces.append((multiplied([(factor, k) for factor, k in others if k % 2]), 1))
    if [piece for piece, _ in pieces if piece != constant(1)] == [a] and pieces[0][1] == 1:
        return
    above, below, zeros = constant(1), a, []
    for piece, k in pieces:
        for _ in range(abs(k)):
            if (relation := search.use("log_of_product", above if k > 0 else below, piece)) is None:
                return
            zeros.append((constant(1 if k > 0 else -1), relation))
            above, below = (above * piece, below) if k > 0 else (above, below * piece)
    if (link := search.use("congruence", "log", (below,), (above,))) is not None:
        search.algebra.define(atom, search.ledger.add(link, *zeros))


def logarithms_together(search: Search, atoms: list[Atom]) -> None:
    """Adds two logarithms where roots cancel in the product of their arguments."""
    arguments = [atom.parts[0] for atom in atoms if atom.operation == "log"]
    for a, b in combinations(arguments, 2):
        if len(search.algebra.reduce(a * b).terms) <= min(len(a.terms), len(b.terms)) > 1:
            search.learn("log_of_product", a, b)


def _split(search: Search, atom: Atom, family: tuple[str, ...]) -> tuple[Poly, Poly] | None:
    """An argument as the sum of two simpler ones. A multiple is cut down to the unit that its family shares."""
    a = atom.parts[-1]
    first, *rest = terms(a)
    if rest:
        return first, a - first
    ((key, c),) = a.terms.items()
    unit = fmpq(c)
    for other in search.seen:
        if other.operation in family and other.parts[:-1] == atom.parts[:-1] and key in other.parts[-1].terms:
            unit = unit.gcd(fmpq(other.parts[-1].terms[key]))
    if key[0] == ((PI, 1),) and "cos" in family:
        unit = fmpq(1, fmpq(c).q)
    elif atom.operation == "power" or (inner := only_atom(scalar(key[0]))) and inner.operation == "log":
        unit = unit.gcd(fmpq(1))
    count = int((c / abs(unit)).p)
    if count < 2 or ("cos" in family and count > _LARGEST_MULTIPLE and key[0] != ((PI, 1),)):
        return None
    half = scalar(key[0], abs(unit) * (count // 2))
    return half, a - half


def _is_negated(a: Poly) -> bool:
    return len(a.terms) == 1 and next(iter(a.terms.values())) < 0


def exponential(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    if _is_negated(a):
        search.define(atom, "exp_of_sum", a, -a)
    elif len(a.terms) == 1 and IMAGINARY in a.atoms:
        search.define(atom, "exp_of_imaginary", powers_of(a, IMAGINARY)[1])
    elif parts := _split(search, atom, ("exp",)):
        search.define(atom, "exp_of_sum", *parts)
    elif (
        len(a.atoms) == 1 and (inner := min(a.atoms)).operation == "log" and (c := powers_of(a, inner).get(1))
    ):
        _root_by_exponential(search, atom, inner.parts[0], int(fmpq(c.number or 1).q))


def _root_by_exponential(search: Search, atom: Atom, base: Poly, degree: int) -> None:
    """exp(log(b)/q), raised to the power q, is b."""
    step = atom.parts[0]
    relation = search.use("exp_of_log", base)
    if relation is None or degree > _LARGEST_MULTIPLE:
        return
    for k in range(degree - 1, 0, -1):
        if (link := search.use("exp_of_sum", step * k, step)) is None:
            return
        relation = search.ledger.add(relation, (-(atom.poly ** (degree - 1 - k)), link))
    search.algebra.define(atom, relation)
    if degree % 2 == 0:
        search.define(
            atom if degree == 2 else min(sqrt(base).atoms), "square_root", base, atom.poly ** (degree // 2)
        )


def angle(search: Search, atom: Atom) -> None:
    (a,) = atom.parts
    turns = a * inverse(PI.poly)
    if _is_negated(a):
        search.define(atom, "sin_is_odd" if atom.operation == "sin" else "cos_is_even", -a)
    elif atom.operation == "cos" and is_integer(turns):
        search.define(atom, "cos_after_half_turns", turns)
    elif parts := _split(search, atom, ("sin", "cos")):
        search.define(atom, f"{atom.operation}_of_sum", *parts)
    elif (circle := search.use("pythagoras", a)) and turns.number:
        _exact_value(search, atom, int(fmpq(turns.number).q), circle)
    else:
        search.algebra.learn(circle)


def _exact_value(search: Search, atom: Atom, parts: int, circle: Poly) -> None:
    """The sine or cosine of pi/parts."""
    (a,) = atom.parts
    if atom.operation == "sin" and parts > 1 and (parts <= 5 or parts % 2 == 0):
        square = sin(a) ** 2 - circle
    elif atom.operation == "cos" and parts > 5 and parts % 2 == 0:
        square = (cos(a * 2) + 1) * HALF
        search.ledger.add(
            (constant(HALF), circle), (constant(-HALF), search.use("cos_of_sum", a, a) or a * 0)
        )
    elif atom.operation == "cos" and parts <= 5:
        search.define(atom, "cos_of_simple_angle", constant(parts))
        return
    else:
        search.algebra.learn(circle)
        search.seen.update(cos(a).atoms)
        return
    search.define(atom, "square_root", square, atom.poly)


def symbolic_power(search: Search, atom: Atom) -> None:
    base, k = atom.parts
    if base.shape == SCALAR and search.signs.show(positive(base)):
        search.define(atom, "power_of_positive", base, k)
        return
    if parts := (k, -k) if _is_negated(k) else _split(search, atom, ("power",)):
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
