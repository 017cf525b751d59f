"""Keeps what is known about signs, and tries the ways to show one. A positive matrix is a definite one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from flint import fmpq

from ...algebra.sizes import SCALAR
from ..kernel.operations import inverse
from ..kernel.polynomials import Poly, constant, of_word, product
from ..kernel.statements import Statement, nonnegative, nonzero
from . import nonvanishing, positivity
from .factoring import Factored
from .ledger import UNIT
from .orders import only_atom, scalar

if TYPE_CHECKING:
    from .state import Search

_DEEPEST = 16  # questions open at once
_PRODUCTS = {"!=": "product_is_nonzero", ">": "multiple_is_positive", ">=": "multiple_is_nonnegative"}
_OF_ATOMS = {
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

    def learn(self, statement: Statement) -> None:
        if statement not in self.known and not statement.is_evident:
            self.known.append(statement)

    def show(self, statement: Statement, depth: int | None = None) -> bool:
        if statement in self.ledger:
            return True
        effort = (self.search.algebra.version, len(self.known), self.depth if depth is None else depth)
        is_hopeless = not statement.poly.atoms or self._failed.get(statement, (-1,)) >= effort
        if is_hopeless or statement in self._open or len(self._open) > _DEEPEST:
            return False
        self.ledger.spend(20 + len(statement.poly.terms) ** 2 // 4)
        self._open.add(statement)
        outer, self.depth = self.depth, 0  # for the premises of the rules that it uses
        try:
            any(statement in self.ledger for _ in self._attempts(statement, effort[-1]))
        finally:
            self._open.remove(statement)
            self.depth = outer
        self._failed[statement] = effort
        return statement in self.ledger

    def _attempts(self, statement: Statement, depth: int) -> Iterator[object]:
        """Yields after each attempt, so that `show` can stop at the first that worked."""
        poly, sign = statement
        if (atom := only_atom(poly)) and (rule := _OF_ATOMS.get((atom.operation, sign))):
            yield self.search.use(rule, *atom.parts)
        if sign == "!=":
            yield from nonvanishing.attempts(self.search, poly, depth)
        else:
            yield from positivity.attempts(self.search, statement, depth)

    def is_unit(self, poly: Poly) -> bool:
        """Whether a scalar can be divided by, at a glance."""
        return self.show(nonzero(poly), 0) and self.search.inverse(poly) is not None

    def sign_of(self, poly: Poly, sign: str, depth: int | None = None) -> int:
        """1 or -1 if the polynomial or its negative has that sign, else 0."""
        return next((k for k in (1, -1) if self.show(Statement(poly * k, sign), depth)), 0)

    def via(self, statement: Statement, equal: Poly, depth: int) -> bool:
        """Shows the statement of an equal polynomial instead."""
        if equal == statement.poly or not self.show(Statement(equal, statement.sign), depth):
            return False
        return self.search.holds("replacement", statement.sign, equal, statement.poly)

    def of_sum(self, parts: list[Poly], sign: str) -> bool:
        if not all(self.show(nonnegative(part), 0) for part in parts):
            return False
        if (running := next((part for part in parts if self.show(Statement(part, sign), 0)), None)) is None:
            return False
        for part in [part for part in parts if part is not running]:
            self.search.use("sum_is_positive" if sign == ">" else "sum_is_nonnegative", running, part)
            running += part
        return True

    def of_product(self, parts: list[Poly], sign: str, depth: int) -> bool:
        """Only the last part may be a matrix."""
        parts = [part for part in parts if part != UNIT]
        return all(self.show(Statement(part, sign), depth) for part in parts) and all(
            self.search.holds(_PRODUCTS[sign], product(parts[:i]), parts[i]) for i in range(1, len(parts))
        )

    def of_term(self, term: Poly, sign: str, depth: int) -> bool:
        parts = [part for part in _factors_of_term(term) if part != UNIT]
        if parts != [term] or term.shape != SCALAR or 1 not in term.terms.values():
            return self.of_product(parts, sign, depth)
        ((((atom, k),), _),) = term.terms
        root, holds = scalar(((atom, k // abs(k)),)), self.search.holds
        if k == -1:
            return (
                holds("factor_is_nonzero", term, atom.poly)
                if sign == "!="
                else holds("inverse_is_positive", atom.poly)
            )
        return (
            holds("product_is_nonzero", root, root)
            if sign == "!="
            else holds("squares_are_nonnegative", UNIT, root)
        )

    def of_factored(self, statement: Statement, c: fmpq, powers: Factored, depth: int) -> bool:
        """Shows the statement from the signs of its polynomial's factors."""
        search, sign, parts = self.search, statement.sign, []
        for factor, k in powers:
            if k < 0 and search.inverse(factor) is None:
                return False
            if sign != "!=" and k % 2:
                if not (turn := self.sign_of(factor, ">" if k < 0 else sign, depth)):
                    return False
                factor, c = factor * turn, c * turn
                if k < 0:
                    search.use("inverse_is_positive", factor)
            base = factor if k > 0 else inverse(factor)
            if sign == "!=":
                parts += [base] * abs(k)
                continue
            if abs(k) > 1:
                search.use("squares_are_nonnegative", UNIT, base)
                if sign == ">":
                    search.use("product_is_nonzero", base, base)
            parts += [base * base] * (abs(k) // 2) + [base] * (k % 2)
        parts.insert(0, constant(c))
        return self.of_product(parts, sign, depth) and self.via(statement, product(parts), 0)


def _factors_of_term(term: Poly) -> list[Poly]:
    """A rational, squares of scalars, single scalars, and a word. A skew factor takes the minus sign."""
    (((monomial, word), c),) = term.terms.items()
    parts = [constant(c)]
    for atom, k in monomial:
        unit = k // abs(k)
        parts += [scalar(((atom, 2 * unit),))] * (abs(k) // 2) + [scalar(((atom, unit),))] * (k % 2)
    parts += [of_word(word, term.shape.rows)] * (term.shape != SCALAR)
    skew = [i for i, part in enumerate(parts) if any(atom.operation == "skew" for atom in part.inside)]
    if c < 0 and skew:
        parts[0], parts[skew[-1]] = -parts[0], -parts[skew[-1]]
    return parts
