"""Random symbols, and expectations. A statement about what is random holds almost surely.

An expectation is linear, and goes inside sums. A normal symbol under it is its mean plus the root of its
covariance times a *seed*, which is standard normal and independent of all else. Seeds are averaged out by
Stein's lemma and the moment generating function. What is left is written in the moments of its letters.
"""

from collections.abc import Iterator

from flint import fmpq

from ....algebra.claims import Relation
from ....algebra.sizes import SCALAR, Shape
from ....algebra.symbols import Random, RandomFamily
from ....algebra.terms import Term
from ..indices import at, fresh, is_natural, opened
from ..limits import Rejected, check_time
from ..polynomials import CHANCE, Atom, Index, Poly, identity, of_word, remembered, squared_norm, total, trace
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
    KINDS,
    MEETINGS,
    RELATIONS,
    SAME,
    TERMS,
    UNKNOWN,
    leaf,
    like_first,
    opaque,
    operation,
)
from .cases import delta
from .exponentials import exp, log
from .families import entry, member, member_of, members, unit
from .moments import by_moments, contracted, is_random, places, replaced, stand_in, without
from .roots import sqrt
from .sums import summed

_HALF = fmpq(1, 2)
_SEEDS, _ARBITRARY = ("seed", "seed member"), ("random", "random member")
# What has all its moments still has them after these.
_TAME = ("tr", "transpose", "diag", "hadamard", "kron", "vec", "det", "summed", "product", "sqrt")
_BOUNDED = ("sin", "cos", "arctan", "sign", "delta", "step")  # of reals


def _random_leaves(kind: str) -> None:
    def build(name: str, _: Index, shape: Shape) -> Poly:
        if kind == "seed" and not shape.is_column:
            raise Rejected("a seed is a column")
        return Atom(kind, name, CHANCE, shape).poly

    leaf(kind, build, transpose=UNKNOWN, conjugate=SAME)
    members(kind)


for _kind in ("random", "normal", "seed"):
    _random_leaves(_kind)


@operation("nn", lambda a: [nonnegative(a)])
def spread(a: Poly) -> Poly:
    """The semidefinite root of a covariance."""
    if a != a.T or not a.is_real:
        raise Rejected("a covariance is real and symmetric")
    return sqrt(a) if a.shape == SCALAR else Atom("spread", a).poly if a else a


opaque("spread", shape=like_first, transpose=SAME, conjugate=SAME, derivative=None)
MEETINGS.append(lambda left, right: left.parts[0] if left.operation == "spread" and left == right else None)


def _terms(a: Poly) -> Iterator[Poly]:
    return (Poly(a.shape, {key: c}) for key, c in a.terms.items())


def _is_linear_in_seeds(term: Poly) -> bool:
    match places(term):
        case [(letter, 1, _)] if letter.operation == "summed":
            return _is_linear_in_seeds(letter.parts[0])
        case [(letter, 1, _)]:
            return letter.operation in _SEEDS
    return False


@remembered
def _has_moments(atom: Atom) -> bool:
    if not is_random(atom) or atom.operation in (*_SEEDS, *_ARBITRARY):
        return True
    if atom.operation == "exp":
        return all(
            term.is_real and _is_linear_in_seeds(term) for term in _terms(*atom.parts) if is_random(term)
        )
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
        if letter.operation == "exp":
            return _by_shifting(without(term, letter, times), letter.parts[0] * times)
    hidden = {
        each.arguments[:3] for p in found if p.letter.operation not in _SEEDS for each in p.letter.inside
    }
    for letter, _, put in found:
        if letter.operation in _SEEDS and letter.arguments[:3] not in hidden:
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


def _by_parts(seed: Atom, term: Poly, u: Atom) -> Poly:
    """Stein's lemma, or Isserlis' theorem: the seed that stood at u pairs with each other in turn."""
    pairs = []
    for other, times, put in places(term):
        if (other.operation, other.arguments[:3]) == (seed.operation, seed.arguments[:3]):
            moment = identity(seed.shape.rows) * (delta(seed.parts[0] - other.parts[0]) if seed.parts else 1)
            pairs.append(contracted(put((v := stand_in(seed.shape, term)).poly), u, v, moment) * times)
    return expect(total(term.shape, pairs))


def _by_shifting(rest: Poly, exponent: Poly) -> Poly:
    """E[exp(l)*g(z)] = exp(E[l^2]/2)*E[g(z + E[l*z])], for l linear in the seeds z."""
    linear = total(SCALAR, filter(is_random, _terms(exponent)))

    def shifted(atom: Atom) -> Poly | None:
        return atom.poly + expect(linear * atom.poly) if atom.operation in _SEEDS else None

    return exp(exponent - linear + expect(linear * linear) * _HALF) * expect(replaced(rest, shifted, linear))


def _parameters(reader: Reader, symbol: Random, owed: list[Statement]) -> tuple[Poly, Poly]:
    """The mean of a normal symbol, and the root of its covariance."""
    mean, covariance = reader.parts(symbol.normal, owed)
    if any(each.indices or not each.is_real for each in (mean, covariance)):
        raise Rejected("the parameters of a normal symbol are real constants")
    reader.assume([equal(covariance, covariance.T), nonnegative(covariance)], owed)
    return mean, reader.defined(spread((covariance + covariance.T) * _HALF), owed)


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
        (mean, root), seed = normal[atom.arguments[0]], KINDS["seed"].build(*atom.arguments[:3])
        return mean + root * (member(seed, *atom.parts) if atom.parts else seed)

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
    if isinstance(a, Atom) and a.operation in (*_ARBITRARY, *_SEEDS, "normal", "normal member"):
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
