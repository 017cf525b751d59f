"""Shows that polynomials are not zero, not negative, or positive. For a matrix that means definite."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...algebra.sizes import SCALAR, Size
from ..kernel.logic import enclosure
from ..kernel.operations import det, inverse, squared_norm
from ..kernel.polynomials import Atom, Poly, constant, identity, of_word, product, total
from ..kernel.statements import Statement, nonnegative, nonzero, positive
from .factoring import Factored, factors, multiplied
from .orders import only_atom, only_word, over, quotient, readings, scalar, terms
from .squares import hermitian_halves, squares_in

if TYPE_CHECKING:
    from .state import Search

_DEEPEST = 16
_RULES_FOR_ATOMS = {
    ("sqrt", ">="): "root_is_nonnegative",
    ("exp", ">"): "exp_is_positive",
    ("exp", "!="): "exp_is_nonzero",
    ("inverse", ">"): "inverse_is_positive",
    ("det", ">"): "definite_has_positive_determinant",
    ("det", ">="): "semidefinite_has_nonnegative_determinant",
    ("power", "!="): "power_is_nonzero",
    ("norminf", ">="): "norminf_is_nonnegative",
}


class Signs:
    def __init__(self, search: "Search") -> None:
        self.search, self.ledger = search, search.ledger
        self.known: list[Statement] = []  # hypotheses, and instances of inequalities
        self.depth = 1  # how many known inequalities or squares may be taken away in turn
        self._failed: dict[Statement, tuple[int, int, int]] = {}
        self._open: set[Statement] = set()
        self._digested: dict[Statement, int] = {}

    def learn(self, statement: Statement) -> None:
        if statement not in self.known and not statement.is_evident:
            self.known.append(statement)

    def is_unit(self, poly: Poly) -> bool:
        """Whether a scalar can be divided by, at a glance."""
        return self.show(nonzero(poly), 0) and self.search.inverse(poly) is not None

    def sign_of(self, poly: Poly, sign: str, depth: int | None = None) -> int:
        """1 or -1 if the polynomial or its negative has that sign, else 0."""
        return next((k for k in (1, -1) if self.show(Statement(poly * k, sign), depth)), 0)

    def show(self, statement: Statement, depth: int | None = None) -> bool:
        if statement in self.ledger:
            return True
        depth = self.depth if depth is None else depth
        state = (self.search.algebra.version, len(self.known))
        failed = self._failed.get(statement)
        if statement in self._open or not statement.poly.atoms or (failed and failed >= (*state, depth)):
            return False
        if len(self._open) > _DEEPEST:
            return False
        self.ledger.spend(20 + len(statement.poly.terms) ** 2 // 4)
        self._open.add(statement)
        outer, self.depth = self.depth, 0  # for the premises of the rules that it uses
        try:
            ways = (
                self._ways_to_nonzero(statement.poly, depth)
                if statement.sign == "!="
                else self._ways(statement, depth)
            )
            if any(statement in self.ledger for _ in ways):
                return True
        finally:
            self._open.remove(statement)
            self.depth = outer
        self._failed[statement] = (*state, depth)
        return statement in self.ledger

    def _via(self, statement: Statement, equal: Poly, depth: int) -> bool:
        """Shows the statement of an equal polynomial instead."""
        if equal == statement.poly or not self.show(Statement(equal, statement.sign), depth):
            return False
        return self.search.holds("replacement", statement.sign, equal, statement.poly)

    def _by_table(self, poly: Poly, sign: str) -> bool:
        atom = only_atom(poly)
        rule = _RULES_FOR_ATOMS.get((atom.operation, sign)) if atom else None
        return bool(atom and rule and self.search.holds(rule, *atom.parts))

    # Each `_ways` yields after every attempt, so that the caller can stop at the first that worked.

    def _ways_to_nonzero(self, poly: Poly, depth: int) -> Iterator[object]:
        use = self.search.use
        yield positive(poly) in self.ledger and use("positive_is_nonzero", poly)
        yield self._by_table(poly, "!=")
        atom = only_atom(poly)
        if atom and atom.square is not None:
            yield use("factor_is_nonzero", poly, poly)
        if atom and atom.operation == "inverse":
            self.search.algebra.cancelling(atom.parts[0])
            yield self._via(nonzero(poly * atom.parts[0]), constant(1), 0) and use(
                "factor_is_nonzero", poly, atom.parts[0]
            )
        if len(poly.terms) == 1 and not atom:
            yield self.multiply([*self._split(poly)], "!=", depth)
        yield self._digest()
        if nonzero(poly.conj) in self.ledger:
            yield use("conjugate_is_nonzero", poly.conj)
        c, powers = self.search.factored(poly)
        if [(poly, 1)] != powers and all(self.show(nonzero(f), depth) for f, _ in powers):
            yield self._rebuild(nonzero(poly), c, powers, depth)
        if sign := self.sign_of(poly, ">", depth):
            use("positive_is_nonzero", poly * sign)
            yield use("product_is_nonzero", constant(sign), poly * sign)
        if not poly.is_real and (atom is None or atom.parts):
            yield self.show(nonzero(poly * poly.conj), 0) and use("factor_is_nonzero", poly, poly.conj)

    def _digest(self) -> None:
        """Records each irreducible factor of what is known not to be zero, as the rewrites now spell it."""
        search, version = self.search, self.search.algebra.version
        for statement in self.known:
            if statement.sign == ">=" or self._digested.get(statement) == version:
                continue
            self._digested[statement] = version
            poly = statement.poly
            if statement.sign == ">":
                search.use("definite_has_positive_determinant", poly) if poly.shape != SCALAR else None
                if not search.holds("positive_is_nonzero", poly := det(poly)):
                    continue
            self._factors_are_nonzero(poly)
            for factor, before, after in search.algebra.links(poly):
                if before != after and nonzero(before) in self.ledger and after:
                    search.use("product_is_nonzero", factor, before)
                    search.use("replacement", "!=", factor * before, after)
                    poly = after
            self._factors_are_nonzero(poly)

    def _factors_are_nonzero(self, poly: Poly) -> None:
        if (
            nonzero(poly) not in self.ledger
            or any(k < 0 for m, _ in poly.terms for _, k in m)
            and len(poly.terms) > 1
        ):
            return
        c, powers = factors(poly)
        for factor, k in powers:
            if k > 0 and nonzero(factor) not in self.ledger:
                rest = multiplied([(f, j - (f is factor)) for f, j in powers]) * c
                if factor * rest == poly:
                    self.search.use("factor_is_nonzero", factor, rest)
            if (atom := only_atom(factor)) and atom.square is not None and nonzero(factor) in self.ledger:
                self.search.use("product_is_nonzero", factor, factor)
                self.learn(nonzero(atom.square))
            if atom and atom.operation == "power" and self.search.first_time("base", atom):
                if self.search.holds("base_is_nonzero", *atom.parts):
                    self.learn(nonzero(atom.parts[0]))

    def _split(self, term: Poly) -> Iterator[Poly]:
        """A term as a product: a rational, squares of scalars, single scalars, and a word."""
        (((monomial, word), c),) = term.terms.items()
        if c < 0 and (word or any(atom.operation == "tr" and k == 1 for atom, k in monomial)):
            *front, last = sorted(
                self._split(-term), key=lambda part: (part.shape != SCALAR, "skew" in str(part))
            )
            yield from (*front, -last)
            return
        yield constant(c)
        for atom, k in monomial:
            if abs(k) > 1:
                yield from [scalar(((atom, 2 if k > 0 else -2),))] * (abs(k) // 2)
            if k % 2:
                yield scalar(((atom, 1 if k > 0 else -1),))
        if term.shape != SCALAR:
            yield of_word(word, term.shape.rows)

    def multiply(self, parts: list[Poly], sign: str, depth: int) -> bool:
        """Records the sign of a product from those of its parts. Only the last may be a matrix."""
        parts = [part for part in parts if part != constant(1)]
        if len(parts) == 1 and parts[0].shape == SCALAR and list(parts[0].terms.values()) == [1]:
            return self._power_of_atom(parts[0], sign, depth)
        if not all(self.show(Statement(part, sign), depth) for part in parts):
            return False
        rule = {"!=": "product_is_nonzero", ">": "multiple_is_positive", ">=": "multiple_is_nonnegative"}[
            sign
        ]
        return all(self.search.holds(rule, product(parts[:i]), parts[i]) for i in range(1, len(parts)))

    def _power_of_atom(self, poly: Poly, sign: str, depth: int) -> bool:
        match next(iter(poly.terms))[0], sign:
            case [(atom, -1)], "!=":
                return self.search.holds("factor_is_nonzero", poly, atom.poly)
            case [(atom, -1)], _:
                return self.search.holds("inverse_is_positive", atom.poly)
            case [(atom, 2 | -2 as k)], "!=":
                return self.search.holds("product_is_nonzero", *[scalar(((atom, k // 2),))] * 2)
            case [(atom, 2 | -2 as k)], ">=":
                return atom.is_real and self.search.holds(
                    "squares_are_nonnegative", constant(1), scalar(((atom, k // 2),))
                )
        return self.show(Statement(poly, sign), depth)

    def _rebuild(self, statement: Statement, c: object, powers: Factored, depth: int) -> bool:
        """Shows the statement from the signs of its polynomial's factors."""
        search, sign = self.search, statement.sign
        parts = []
        for factor, k in powers:
            if k < 0 and search.inverse(factor) is None:
                return False
            if sign != "!=" and k % 2:
                if not (turn := self.sign_of(factor, ">" if k < 0 else sign, depth)):
                    return False
                factor, c = factor * turn, c * turn  # type: ignore[operator]
                search.use("inverse_is_positive", factor) if k < 0 else None
            base = factor if k > 0 else inverse(factor)
            if sign != "!=" and abs(k) > 1:
                if not base.is_real or (sign == ">" and not search.holds("product_is_nonzero", base, base)):
                    return False
                search.use("squares_are_nonnegative", constant(1), base)
                parts += [base * base] * (abs(k) // 2)
            parts += [base] * (abs(k) if sign == "!=" else k % 2)
        if not self.multiply([constant(c), *parts], sign, depth):  # type: ignore[arg-type]
            return False
        return search.holds("replacement", sign, product([constant(c), *parts]), statement.poly)  # type: ignore[arg-type]

    def _ways(self, statement: Statement, depth: int) -> Iterator[object]:
        poly, sign = statement
        use, is_scalar = self.search.use, poly.shape == SCALAR
        if sign == ">=" and positive(poly) in self.ledger:
            yield use("positive_is_nonnegative", poly)
        if is_scalar and (interval := enclosure(poly)).is_finite() and not interval.contains(0):
            yield interval > 0 and use("numerically_positive", poly) and use("positive_is_nonnegative", poly)
            return
        yield self._by_table(poly, sign)
        atom = only_atom(poly) or only_atom(-poly)
        if len(poly.terms) > 1:
            yield self._add(terms(poly), sign)
        elif atom and is_scalar:
            yield from self._ways_for_scalar(atom, sign)
        elif not is_scalar and poly.terms.get(((), word := only_word(poly))) in (1, -1):
            for weight, half in hermitian_halves(word):
                yield use(
                    "squares_are_nonnegative" if sign == ">=" else "full_rank_keeps_definiteness",
                    weight,
                    half,
                )
        else:
            yield self.multiply([*self._split(poly)], sign, depth)
        if sign == ">=" and len(poly.terms) == 1:
            yield self.show(positive(poly), 0) and use("positive_is_nonnegative", poly)
        if sign == ">" and self.show(nonnegative(poly), depth) and self.show(nonzero(det(poly)), 0):
            yield use("nonzero_is_positive" if is_scalar else "invertible_semidefinite_is_definite", poly)
        yield from self._by_subtraction(statement, self.known, depth)
        reduced = self.search.algebra.reduce(poly)
        yield self._via(statement, reduced, depth)
        if reduced != poly:
            return
        yield from self._by_subtraction(statement, self._reduced_known(), depth)
        if is_scalar:
            c, powers = self.search.factored(poly)
            if powers != [(poly, 1)] and (
                len(powers) != 1 or powers[0][1] != 1 or multiplied(powers) * c != poly
            ):
                yield self._rebuild(statement, c, powers, depth)
            yield from self._by_division(statement, c, powers)
        if depth and sign == ">=" and is_scalar and any(atom.operation == "sqrt" for atom in poly.atoms):
            yield from self._by_squaring(poly, depth - 1)
        if depth:
            for square in squares_in(self.search, poly):
                yield self._take_away(statement, nonnegative(square), depth - 1)

    def _by_squaring(self, poly: Poly, depth: int) -> Iterator[object]:
        """a - b is not negative if a and a^2 - b^2 are not."""
        added = [part for part in terms(poly) if self.show(nonnegative(part), 0)]
        roots = [part for part in added if any(atom.operation == "sqrt" for atom in part.atoms)]
        for larger in dict.fromkeys(total(SCALAR, parts) for parts in (roots, added) if parts):
            if self.show(nonnegative(larger * larger - (larger - poly) ** 2), depth):
                yield self.search.use("smaller_by_squares", larger, larger - poly)

    def _ways_for_scalar(self, atom: Atom, sign: str) -> Iterator[object]:
        use = self.search.use
        if atom.operation == "size" and sign == ">":
            yield use("size_is_at_least_one", identity(_size(atom))) and use(
                "sum_is_positive", constant(1), atom.poly - 1
            )
        if atom.operation == "power" and self.search.holds("power_of_positive", *atom.parts):
            yield self._via(Statement(atom.poly, sign), atom.poly - use("power_of_positive", *atom.parts), 0)  # type: ignore[operator]
        if atom.operation == "rank" and sign == ">=":
            yield use(
                "rank_of_product",
                constant(0) * identity(atom.parts[0].shape.rows),
                *atom.parts,
                identity(atom.parts[0].shape.columns),
            )
        if atom.operation == "tr":
            for word in readings(atom):
                for weight, half in hermitian_halves(word):
                    if sign == ">":
                        yield squared_norm(half) != atom.poly and use("squares_are_positive", weight, half)
                    elif self.search.holds("squares_are_nonnegative", weight, half):
                        yield use("trace_is_nonnegative", half.H * weight * half)
                if not word[0].is_row:
                    yield use("trace_is_positive" if sign == ">" else "trace_is_nonnegative", of_word(word))
                    if sign == ">=" and len(word) > 1 and word[0].shape.is_square:
                        yield use("trace_of_semidefinite_product", word[0].poly, of_word(word[1:]))

    def _add(self, parts: list[Poly], sign: str) -> bool:
        """Records the sign of a sum from those of its parts."""
        if not all(self.show(nonnegative(part), 0) for part in parts):
            return False
        first = next((part for part in parts if self.show(Statement(part, sign), 0)), None)
        if (running := first) is None:
            return False
        for part in parts:
            if part is not first:
                self.search.use("sum_is_positive" if sign == ">" else "sum_is_nonnegative", running, part)
                running += part
        return True

    def _reduced_known(self) -> list[Statement]:
        found = []
        for poly, sign in list(self.known):
            if sign != "!=" and (reduced := self.search.algebra.reduce(poly)) != poly and reduced.atoms:
                if self.search.holds("replacement", sign, poly, reduced):
                    found.append(Statement(reduced, sign))
        return found

    def _take_away(self, statement: Statement, part: Statement, depth: int) -> bool:
        """Shows the statement as the sum of a part that is known and a rest."""
        use, rest = self.search.holds, statement.poly - part.poly
        if (
            part.sign == ">"
            and self.show(nonnegative(rest), depth)
            or part.sign == ">"
            and self._vanishes(rest)
        ):
            return use("sum_is_positive", part.poly, rest) and use("positive_is_nonnegative", statement.poly)
        if part.sign == ">" or not (self.show(Statement(rest, statement.sign), depth)):
            return False
        return use("sum_is_positive" if statement.sign == ">" else "sum_is_nonnegative", rest, part.poly)

    def _vanishes(self, poly: Poly) -> bool:
        return self.search.algebra.is_zero(poly) and self.search.holds("replacement", ">=", poly * 0, poly)

    def _by_subtraction(self, statement: Statement, known: list[Statement], depth: int) -> Iterator[object]:
        """Takes away a multiple of a known inequality, to cancel the first term that has no evident sign."""
        poly = statement.poly
        pool = [
            k for k in known if k.sign != "!=" and k.poly.shape == poly.shape and k.poly.atoms & poly.atoms
        ]
        if not pool:
            return
        parts = terms(poly)
        worst = next(
            (part for part in parts if part != poly and not self.show(nonnegative(part), 0)), parts[0]
        )
        multiples = [(m, k) for k in pool for m in _multipliers(worst, k.poly)]
        for multiplier, (other, sign) in sorted(
            multiples, key=lambda mk: len((poly - mk[0] * mk[1].poly).terms)
        ):
            if (depth or not poly - multiplier * other) and self.show(nonnegative(multiplier), 0):
                sign = ">" if sign == ">" and self.show(positive(multiplier), 0) else ">="
                if self.search.holds(
                    "multiple_is_positive" if sign == ">" else "multiple_is_nonnegative", multiplier, other
                ):
                    yield self._take_away(statement, Statement(multiplier * other, sign), max(depth - 1, 0))

    def _by_division(self, statement: Statement, c: object, powers: Factored) -> Iterator[object]:
        """Divides a known inequality by a positive factor."""
        search = self.search
        for other, sign in list(self.known):
            if (
                other.shape == SCALAR
                and sign in (">", statement.sign)
                and other.inside & statement.poly.inside
            ):
                d, whole = search.factored(other)
                if powers and set(powers) <= set(whole):
                    ratio = multiplied([pair for pair in whole if pair not in powers]) * (d / c)
                    if self.show(positive(ratio), 0) and search.inverse(ratio) is not None:
                        search.use("inverse_is_positive", ratio)
                        rule = "multiple_is_positive" if statement.sign == ">" else "multiple_is_nonnegative"
                        yield search.use(rule, inverse(ratio), other) and self._via(
                            statement, inverse(ratio) * other, 0
                        )


def _multipliers(term: Poly, poly: Poly) -> Iterator[Poly]:
    """The terms with a positive coefficient that turn some term of the polynomial into this one."""
    (((monomial, word), c),) = term.terms.items()
    for (other, other_word), d in poly.terms.items():
        if other_word == word and c * d > 0 and (other or word or not monomial):
            if (rest := quotient(monomial, other)) is not None:
                yield scalar(rest, over(c, d))


def _size(atom: Atom) -> Size:
    return Size.of(atom.arguments[0])
