"""Multiplies a term out to several depths, factors each, and keeps the shortest."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce

from flint import fmpq

from ...algebra.indexed import Loop
from ...algebra.sizes import SCALAR
from ...algebra.symbols import Factor
from ...algebra.terms import Apply, Block, Call, Named, Term, apply, zero
from ...proof.kernel.blocks import ones
from ...proof.kernel.limits import Rejected, check_time
from ...proof.kernel.polynomials import Atom, Poly, constant
from ...proof.kernel.theories.derivatives import replaced
from ...proof.search.orders import scalar, terms
from ..building import added, is_call, length, negated, raised, rewritten, shortest, signed, transposed
from .entrywise import StandIns, at_one_entry
from .factoring import Grouping, cancelled, groupings, is_diagonal_poly
from .pad import Pad, inverse, nothing
from .relations import applied, rule_from, shortened
from .spelling import Speller, fraction, inner_product

_MOST_TERMS = 60  # a longer polynomial is no textbook's answer, and is not factored
_FEW_TERMS = 8  # up to here several groupings are compared, and beyond only the largest is taken


def _names(term: Term) -> bool:
    return isinstance(term, Named) and not isinstance(term, Call)


def _names_and_brackets(term: Term) -> bool:
    return _names(term) or is_call(term, "add", "sub")


class Tidier:
    def __init__(self, names: Iterable[Named] = (), source: Iterable[Term] = ()) -> None:
        """`names` may be used in a result. Its letters come in the order in which `source` has them."""
        self.pad = Pad(self.spell, self.tidy)
        self._speller = Speller(self.pad, self.spell)
        self._spelled: dict[Poly, Term] = {}
        self._tidied: dict[Term, Term] = {}
        self._named: dict[Poly, Term] = {}
        for symbol in (symbol for term in source for symbol in term.symbols if symbol.is_plain):
            self.pad.poly(symbol)
        for name in (name for name in names if not isinstance(name, Factor)):
            with suppress(Rejected):
                self.pad.whole(name)
                if not isinstance(name.body.bare, Block) and (opened := self.pad.poly(name)).number is None:
                    self._named.setdefault(opened, name)
        self._tidied.clear()
        self._spelled.clear()

    def shortest(self, term: Term) -> Term:
        """As `tidy`, and then entry by entry."""
        for _ in range(2):
            before, term = term, rewritten(self.tidy(term), self._by_entries)
            if term == before:
                break
        return term

    def tidy(self, term: Term) -> Term:
        if not term.parts or _names(term):
            return term
        if term not in self._tidied:
            self._tidied[term] = term  # a bracket may come up again while it is being tidied
            self._tidied[term] = shortest([*self._forms(term), term])
        return self._tidied[term]

    def collected(self, term: Term) -> Term:
        """With like terms collected, but its brackets whole and nothing factored."""
        with suppress(Rejected):
            poly = shortened(self.pad.poly(term, _names_and_brackets), self.pad)
            return added(poly.shape, map(self.spell, terms(poly)))
        return term

    def content(self, matrix: Term) -> Term:
        """The number, sign included, that all of a matrix's terms share."""
        poly = self.pad.poly(matrix)
        numbers = [fmpq(c) for c in poly.terms.values()]
        size = reduce(fmpq.gcd, numbers, fmpq(0)) * (-1 if all(c < 0 for c in numbers) else 1)
        return self.spell(constant(size))

    def _forms(self, term: Term) -> Iterator[Term]:
        polys: dict[Poly, None] = {}
        for closed in (_names_and_brackets, _names, nothing):
            with suppress(Rejected):
                poly = shortened(self.pad.poly(term, closed), self.pad)
                polys.update({poly: None, cancelled(poly): None})
        for poly in polys:
            if len(poly.terms) <= _MOST_TERMS:
                yield self.spell(poly)
                yield from map(self.spell, self._with_names(poly))
        if isinstance(term, Block | Loop):
            yield term.with_parts(tuple(map(self.tidy, term.parts)))

    def _with_names(self, poly: Poly) -> Iterator[Poly]:
        """Solves each name's definition for a letter, and puts that in wherever it makes fewer symbols."""
        for opened, name in self._named.items():
            if len(opened.terms) == 1:
                folded = applied(
                    poly,
                    dict(
                        each
                        for zero in (opened - self.pad.whole(name),)
                        for turned in (zero, zero.T)
                        for each in rule_from(turned)
                    ),
                )
                if folded != poly:
                    yield (poly := folded)
            for term in terms(opened):
                (((monomial, word), c),) = term.terms.items()
                [*choices] = word if len(word) == 1 else (a for a, k in monomial if k == 1 and not word)
                for atom in (a for a in choices if a in poly.inside and a not in (opened - term).inside):
                    weight = scalar(tuple(pair for pair in monomial if pair[0] != atom), c)
                    if atom.shape == opened.shape:
                        image = (self.pad.whole(name) - (opened - term)) * inverse(weight)
                        with suppress(Rejected):
                            folded = cancelled(replaced(poly, {atom: image}.get))
                            if len(folded.terms) <= len(poly.terms) and length(self.spell(folded)) < length(
                                self.spell(poly)
                            ):
                                yield (poly := folded)

    def spell(self, poly: Poly) -> Term:
        if poly not in self._spelled:
            check_time()
            for spelling in self._spellings(poly):  # the first serves if a factor leads back to this poly
                self._spelled[poly] = shortest((self._spelled.get(poly, spelling), spelling))
        return self._spelled[poly]

    def _spellings(self, poly: Poly) -> Iterator[Term]:
        for turn, same in ((lambda t: t, poly), (negated, -poly), (transposed, poly.T)):
            if same in self._named:
                yield turn(self._named[same])
        if len(poly.terms) < 2:
            yield self._speller.product(poly) if poly else zero(poly.shape)
            return
        if poly.shape.rows.fixed == 1 and poly.shape != SCALAR:
            yield transposed(self.spell(poly.T))
            return
        yield added(poly.shape, map(self.spell, sorted(terms(poly), key=_as_written)))
        found = sorted(groupings(poly), key=lambda grouping: -len(grouping.covered.terms))
        for grouping in found[: 5 if len(poly.terms) <= _FEW_TERMS else 1]:
            if poly not in (grouping.left, grouping.right) or grouping.taken:
                yield added(poly.shape, (self._product(grouping), self.spell(poly - grouping.covered)))

    def _product(self, grouping: Grouping) -> Term:
        _, left, right, taken = grouping
        second = self.spell(right)
        if taken:
            second = raised(apply("norm", second), 2) if taken == "norm" else apply(taken, second)
        if left.shape != SCALAR and grouping.covered.shape == SCALAR:
            return inner_product(self.spell(left), second)
        if right.shape.is_column and left.shape != SCALAR and is_diagonal_poly(left):
            return apply("hadamard", self.spell(left * ones(left.shape.rows)), second)
        if right.shape == SCALAR != left.shape:
            left, second = right, self.spell(left)
        (is_negative, second), below = signed(second), []
        if is_call(second, "div"):
            second, *below = second.parts
        if len(left.terms) > 1 or left.shape != SCALAR:
            is_first_negative, first = signed(self.spell(left))
            return fraction([first, second], below, is_negative != is_first_negative)
        (((monomial, _), c),) = left.terms.items()
        above, under = self._speller.scalars(monomial, abs(fmpq(c)))
        return fraction([*above, *_factors(second)], under + below, is_negative != (c < 0))

    def _by_entries(self, term: Term) -> Term | None:
        if isinstance(term, Apply) and term.operation in ("component", "entry"):
            matrix, *position = term.parts
            entry = at_one_entry(matrix, lambda leaf: apply(term.operation, leaf, *position), nothing)
            return shortest((term, self.tidy(entry)))
        is_entrywise = is_call(term, "hadamard", "hdiv", "hpow") or (
            is_call(term, "add", "sub") and any(is_call(each, "hadamard", "hdiv") for each in term.walk())
        )
        if not is_entrywise or term.shape == SCALAR:
            return None
        stand_ins = StandIns(term.shape)
        entry = at_one_entry(term, stand_ins, nothing)
        return shortest((term, *map(stand_ins.lifted, self._forms(entry))))


def _factors(term: Term) -> list[Term]:
    return [*_factors(term.parts[0]), term.parts[1]] if is_call(term, "mul") else [term]


def _as_written(term: Poly) -> tuple[bool, int, list[str]]:
    """Longer products first, but a bare identity or number before all."""
    (((monomial, word), _),) = term.terms.items()
    letters: list[Atom] = [*word, *(atom for atom, _ in monomial)]
    return (
        bool(letters),
        -len(word),
        sorted(
            a.arguments[0]
            for each in letters
            for a in each.inside
            if not a.parts and isinstance(a.arguments[0], str)
        ),
    )
