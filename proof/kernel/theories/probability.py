"""Random symbols, and expectations. A statement about what is random holds almost surely.

An expectation is linear, and goes inside sums. A normal symbol under it is its mean plus a *seed*, which is
normal about 0 and independent of all else. Seeds are averaged out by Stein's lemma and the moment generating
function. What is left is written in the moments of its letters.
"""

from collections.abc import Iterator

from flint import fmpq

from ....algebra.claims import Relation
from ....algebra.sizes import ONE, SCALAR, Shape
from ....algebra.symbols import Random, RandomFamily
from ....algebra.terms import Term
from ..indices import FIRST, at, fresh, is_integer, is_natural, opened
from ..limits import Rejected, check_time
from ..polynomials import CHANCE, Atom, Index, Poly, of_word, remembered, squared_norm, total, trace
from ..reading import Reader
from ..statements import (
    Inference,
    Sequent,
    Statement,
    conditions,
    equal,
    fact,
    nonnegative,
    positive,
    real,
    rule,
    zero,
)
from ..tables import (
    BINDERS,
    INSIDE,
    RELATIONS,
    SAME,
    TERMS,
    UNKNOWN,
    leaf,
    opaque,
    operation,
)
from .angles import PI
from .arithmetic import IMAGINARY, inverse
from .cases import delta
from .exponentials import exp, log
from .families import entry, member_of, members, unit
from .moments import by_moments, contracted, is_random, places, replaced, stand_in, without
from .roots import sqrt
from .sums import summed

_HALF = fmpq(1, 2)
_ARBITRARY, _WAVES = ("random", "random member"), ("exp", "sin", "cos")
_PLAIN = ("seed", "tr", "transpose", "summed", *_ARBITRARY)
# What has all its moments still has them after these.
_TAME = ("tr", "transpose", "diag", "hadamard", "kron", "vec", "det", "summed", "product", "sqrt")
_BOUNDED = ("sin", "cos", "arctan", "sign", "delta", "step")  # of reals


def _random_leaves(kind: str) -> None:
    leaf(kind, lambda name, _, shape: Atom(kind, name, CHANCE, shape).poly, transpose=UNKNOWN, conjugate=SAME)
    members(kind)


_random_leaves("random")
_random_leaves("normal")


@operation("nn 11", lambda name, _, covariance, position: [nonnegative(covariance)])
def seed(name: str, _: Index, covariance: Poly, position: Poly) -> Poly:
    """The covariance's root times a standard normal column, of which each name and position has its own."""
    if covariance.indices or not covariance.is_real or not is_integer(position):
        raise Rejected("a covariance is a real constant, and a position is whole")
    return Atom("seed", name, CHANCE, covariance, position).poly


opaque(
    "seed",
    shape=lambda name, _, covariance, position: Shape(covariance.shape.rows, ONE),
    transpose=UNKNOWN,
    conjugate=SAME,
    derivative=None,
)


def _terms(a: Poly) -> Iterator[Poly]:
    return (Poly(a.shape, {key: c}) for key, c in a.terms.items())


def _is_affine_in_seeds(a: Poly) -> bool:
    def is_linear(term: Poly) -> bool:
        match places(term):
            case [(letter, 1, _)]:
                return letter.operation == "seed" or (
                    letter.operation == "summed" and is_linear(*letter.parts)
                )
        return False

    return all(map(is_linear, filter(is_random, _terms(a))))


def _is_entire(term: Poly) -> bool:
    """Whether it is made of polynomials and waves, so that its seeds may be shifted off the real line."""
    return all(
        _is_affine_in_seeds(*atom.parts) if atom.operation in _WAVES else atom.operation in _PLAIN
        for atom in filter(is_random, term.inside)
    )


@remembered
def _has_moments(atom: Atom) -> bool:
    """A "normal" letter has none: it is the symbol outside expectations, with no tie to its seed."""
    if not is_random(atom) or atom.operation in ("seed", *_ARBITRARY):
        return True
    if atom.operation in _WAVES and _is_affine_in_seeds(*atom.parts):
        return True
    if atom.operation in _BOUNDED:
        return atom.parts[0].is_real and not any(each.operation.startswith("normal") for each in atom.inside)
    is_tame = atom.operation in _TAME or (atom.operation == "power" and is_natural(atom.parts[1]))
    return is_tame and not any(map(_wild_part, atom.parts))


def _wild_part(a: Poly) -> Poly:
    """The terms that may have no expectation, as 1/x may not. Their sum can have one all the same."""

    def is_tame(term: Poly) -> bool:
        ((monomial, _),) = term.terms
        divides = any(k < 0 and is_random(atom) and atom.operation != "exp" for atom, k in monomial)
        return not divides and all(map(_has_moments, term.atoms))

    return total(a.shape, (term for term in _terms(a) if not is_tame(term)))


def _exists(_: Index, a: Poly) -> list[Statement]:
    """A statement says that its polynomial is defined, and this one says no more. No rule can show it."""
    return [nonnegative(squared_norm(_moment(wild)))] if (wild := _wild_part(_without_logs(a))) else []


def _moment(a: Poly) -> Poly:
    """The expectation as one atom, spelled alike for multiples and for the transpose."""
    if not is_random(a):
        return a
    plain, turned = (each * (1 / fmpq(each.terms[max(each.terms)])) for each in (a, a.T))
    if (len(str(turned)), str(turned)) < (len(str(plain)), str(plain)):
        return _moment(a.T).T
    name = "symmetric expect" if a.shape != SCALAR and a == a.T else "expect"
    return Atom(name, CHANCE, plain).poly * a.terms[max(a.terms)]


def _log_of_density(atom: Atom) -> Poly | None:
    """log(c*exp(a)) is log(c) + a for a real a, and so may be seen to have moments."""
    if atom.operation != "log" or len((rest := atom.parts[0]).terms) != 1:
        return None
    exponent = rest * 0
    for letter, times, _ in places(rest):
        if letter.operation != "exp" or not letter.is_real:
            return None
        rest, exponent = without(rest, letter, times), exponent + letter.parts[0] * times
    return log(rest) + exponent


def _without_logs(a: Poly) -> Poly:
    return replaced(a, _log_of_density) if any(atom.operation == "log" for atom in a.inside) else a


@remembered
def expect(a: Poly) -> Poly:
    wild = _wild_part(a := _without_logs(a))
    return (a - wild).linearly(a.shape, _of_term, binds=CHANCE) + _moment(wild)


def _bound(index: Index, a: Poly) -> Poly:
    if index != CHANCE:
        raise Rejected("an expectation binds the outcome")
    return expect(a)


for _name, _transpose in (("expect", UNKNOWN), ("symmetric expect", SAME)):
    operation("mn", _exists, _name)(_bound)
    opaque(_name, shape=lambda _, a: a.shape, transpose=_transpose, conjugate=INSIDE, derivative=None)


@remembered
def _of_term(term: Poly) -> Poly:
    check_time()
    found = places(term)
    for letter, times, put in found:
        if letter.operation == "summed":
            k, body = opened(letter, term)
            return summed(k, expect(put(body)))
        if letter.operation in ("diag", "hadamard"):
            i = fresh(letter.shape.rows, term)
            row = unit(letter.shape.rows, at(i))
            j = fresh(letter.shape.columns, term, row)
            if letter not in (value := entry(letter.poly, at(i), at(j))).inside:
                return summed(i, summed(j, expect(put(value * row * unit(letter.shape.columns, at(j)).T))))
        if letter.operation == "exp" and (letter.is_real or _is_entire(term)):
            return _by_shifting(without(term, letter, times), letter.parts[0] * times)
        if letter.operation in ("sin", "cos") and _is_entire(term):
            up, down = (exp(IMAGINARY.poly * letter.parts[0] * sign) for sign in (1, -1))
            return (
                expect(put(up + down if letter.operation == "cos" else IMAGINARY.poly * (down - up))) * _HALF
            )
    hidden = (each for place in found if place.letter.operation != "seed" for each in place.letter.inside)
    names = {each.arguments[0] for each in hidden if each.operation == "seed"}
    for letter, _, put in found:
        if letter.operation == "seed" and letter.arguments[0] not in names:
            return _by_parts(letter, put((u := stand_in(letter.shape, term)).poly), u)
    moments = by_moments(term, is_random, _moment)
    return _between_constants(term) if moments is None else moments


def _between_constants(term: Poly) -> Poly:
    ((monomial, word),) = term.terms
    varying = [i for i, letter in enumerate(word) if is_random(letter)]
    if not varying:
        return _moment(Poly(SCALAR, {(monomial, ()): 1})) * of_word(word, term.shape.rows)
    inner = word[varying[0] : varying[-1] + 1]
    middle = _moment(Poly(of_word(inner).shape, {(monomial, inner): 1}))
    return (
        of_word(word[: varying[0]], term.shape.rows)
        * middle
        * of_word(word[varying[-1] + 1 :], term.shape.columns)
    )


def _by_parts(first: Atom, term: Poly, u: Atom) -> Poly:
    """Stein's lemma, or Isserlis' theorem: the seed that stood at u pairs with each other in turn."""
    (covariance, position), pairs = first.parts, []
    for other, times, put in places(term):
        if other.operation == "seed" and other.arguments[0] == first.arguments[0]:
            if other.parts[0] != covariance:
                raise Rejected("a seed has one covariance")
            v, moment = stand_in(first.shape, term), delta(position - other.parts[1]) * covariance
            pairs.append(contracted(put(v.poly), u, v, moment) * times)
    return expect(total(term.shape, pairs))


def _by_shifting(rest: Poly, exponent: Poly) -> Poly:
    """E[exp(l)*g(z)] = exp(E[l^2]/2)*E[g(z + E[l*z])], for l linear in the seeds z."""
    linear = total(SCALAR, filter(is_random, _terms(exponent)))

    def shifted(atom: Atom) -> Poly | None:
        return atom.poly + expect(linear * atom.poly) if atom.operation == "seed" else None

    return exp(exponent - linear + expect(linear * linear) * _HALF) * expect(replaced(rest, shifted, linear))


def _parameters(reader: Reader, symbol: Random, owed: list[Statement]) -> tuple[Poly, Poly]:
    """The mean and covariance of a normal symbol."""
    mean, covariance = reader.parts(symbol.normal, owed)
    if any(each.indices or not each.is_real for each in (mean, covariance)):
        raise Rejected("the parameters of a normal symbol are real constants")
    symmetric = (covariance + covariance.T) * _HALF  # a derivative moves its entries independently
    reader.assume([equal(covariance, symmetric), nonnegative(covariance), nonnegative(symmetric)], owed)
    return mean, symmetric


def _read_symbol(reader: Reader, symbol: Random, owed: list[Statement]) -> Poly:
    if symbol.normal:
        _parameters(reader, symbol, owed)
    if isinstance(symbol, RandomFamily):
        return member_of(reader, symbol, at(fresh(symbol.count)))
    return reader.written(reader.leaf(symbol))


def _read_expectation(reader: Reader, owed: list[Statement], body: Term) -> Poly:
    normal = {
        s.name: _parameters(reader, s, owed) for s in body.symbols if isinstance(s, Random) and s.normal
    }

    def from_seed(atom: Atom) -> Poly | None:
        if not atom.operation.startswith("normal"):
            return None
        mean, covariance = normal[name := atom.arguments[0]]
        return mean + seed(name, CHANCE, covariance, *atom.parts or [FIRST])

    return expect(reader.defined(replaced(reader.values[body].poly, from_seed), owed))


TERMS[Random] = TERMS[RandomFamily] = _read_symbol
BINDERS["expect"] = _read_expectation


def dependence(name: str, others: tuple[str, ...], _: Shape = SCALAR) -> Poly:
    """0 if the random symbol of this name is independent of the others taken together, and else 1."""
    return Atom("dependence", name, others, SCALAR).poly


def _read_independence(_: Reader, relation: Relation, is_goal: bool) -> list[Inference]:
    """It says nothing of members that are more than a symbol."""
    if is_goal:
        raise Rejected("independence is only ever a hypothesis")
    names = [each.name for term in relation.left.parts if isinstance(each := term.bare, Random)]
    return [
        Inference((), zero(dependence(name, (*names[:i], *names[i + 1 :])))) for i, name in enumerate(names)
    ]


leaf("dependence", dependence, transpose=SAME, conjugate=SAME)
RELATIONS["independent"] = _read_independence


def sources(a: Atom | Poly) -> set[str | None]:
    """The names of the `random` symbols that it varies with, and None for any other source of chance."""
    if isinstance(a, Atom) and a.operation in (*_ARBITRARY, "seed", "normal", "normal member"):
        return {a.arguments[0] if a.operation in _ARBITRARY else None}
    return set().union(*map(sources, filter(is_random, a.parts if isinstance(a, Atom) else a.atoms)))


@rule(None, is_fact=True)
def independent_factors(name: str, others: tuple[str, ...], term: Poly) -> Sequent:
    """independent symbols may be averaged one at a time"""
    found = [sources(place.letter) for place in places(term)]
    if name in others or not all(each == {name} or each <= {*others} for each in found):
        raise Rejected("a factor is not known to be on one side")
    if (
        averaged := by_moments(term, lambda letter: is_random(letter) and name in sources(letter), expect)
    ) is None:
        raise Rejected("this is of too high a degree")
    return zero(dependence(name, others)), *_all_exist(term, averaged), equal(expect(term), expect(averaged))


def _all_exist(*polys: Poly) -> list[Statement]:
    return [statement for a in polys for statement in _exists(CHANCE, a)] + conditions(polys)


@rule("km mn nl")
def constants_come_out(left: Poly, a: Poly, right: Poly) -> Sequent:
    if is_random(left) or is_random(right):
        raise Rejected("a random factor stays inside an expectation")
    return *_all_exist(a, left * a * right), equal(left * expect(a) * right, expect(left * a * right))


@rule("nm mn")
def trace_of_expectation(left: Poly, a: Poly) -> Sequent:
    if is_random(left):
        raise Rejected("a random factor stays inside an expectation")
    return *_all_exist(a, trace(left * a)), equal(trace(left * expect(a)), expect(trace(left * a)))


@rule("nn")
def expectation_is_nonnegative(a: Poly) -> Sequent:
    return *_all_exist(a), nonnegative(a), nonnegative(expect(a))


@rule("nn")
def expectation_is_positive(a: Poly) -> Sequent:
    return *_all_exist(a), positive(a), positive(expect(a))


@rule("nn")
def vanishes_with_its_expectation(a: Poly) -> Sequent:
    return *_all_exist(a), nonnegative(a), zero(expect(a)), zero(a)


@fact("11 11")
def cauchy_schwarz_for_expectations(a: Poly, b: Poly) -> Sequent:
    """the Cauchy–Schwarz inequality"""
    gap = expect(a * a) * expect(b * b) - expect(a * b) ** 2
    return *_all_exist(a * a, b * b, a * b), real(a), real(b), nonnegative(gap)


def reflected(a: Poly) -> Poly:
    return replaced(a, lambda atom: -atom.poly if atom.operation == "seed" else None)


@fact("mn")
def normals_are_symmetric(a: Poly) -> Sequent:
    """a normal distribution is symmetric about its mean"""
    if any(atom.operation.startswith("normal") for atom in a.inside):
        raise Rejected("this normal symbol is not written with its seed")
    return *_all_exist(a, reflected(a)), equal(expect(a), expect(reflected(a)))


@fact("11")
def mean_deviation_of_normal(a: Poly) -> Sequent:
    """the mean of the half-normal distribution"""
    if not _is_affine_in_seeds(a):
        raise Rejected("this need not be normal")
    return real(a), zero(expect(a)), equal(expect(sqrt(a * a)), sqrt(expect(a * a) * inverse(PI.poly) * 2))
