"""Turns a row of factors into a term. Here the shapes decide what `·`, `×` and `1/2 A` mean."""

from typing import NamedTuple

from ..errors import ShapeError
from ..sizes import ONE, Shape
from ..terms import Symbol, Term
from . import functions
from .cursor import Cursor
from .functions import is_vector
from .source import Token

BESIDE = " "  # the sign between factors that are written side by side
# These bind less tightly than BESIDE.
_LOOSE = {"⊙": "hadamard", "⊘": "hdiv", "⊗": "kron", "⊛": "conv", "∧": "cross"}
SIGNS = frozenset(("*", "/", "@", "\\", "·", "×", ".*", "./", *_LOOSE))


class Factor(NamedTuple):
    sign: str
    term: Term
    token: Token


def multiply(cursor: Cursor, factors: list[Factor]) -> Term:
    return _Product(cursor, factors).run() if len(factors) > 1 else factors[0].term


def divide(cursor: Cursor, token: Token, top: Term, bottom: Term) -> Term:
    is_entrywise = is_vector(bottom) and top.shape == bottom.shape and cursor.formula.is_entrywise
    return cursor.apply(token, "hdiv" if is_entrywise else "div", top, bottom)


class _Product:
    def __init__(self, cursor: Cursor, factors: list[Factor]) -> None:
        self.cursor = cursor
        self.build = cursor.build
        self.waiting = factors[::-1]

    def run(self) -> Term:
        term = self.waiting.pop().term
        while self.waiting:
            term = self._extend(term)
        return term

    def _comes(self, sign: str) -> bool:
        return bool(self.waiting) and self.waiting[-1].sign == sign

    def _extend(self, left: Term) -> Term:
        sign, right, token = self.waiting.pop()
        return self.cursor.make(token, self._join, left, sign, right, token)

    def _join(self, left: Term, sign: str, right: Term, token: Token) -> Term:
        if sign == "/":
            return self._divide(left, right, token)
        if sign in ("\\", ".*", "./", *_LOOSE):
            while self._comes(BESIDE):
                right = self._extend(right)
            if sign == "\\":
                return functions.least_squares(self.build, left, right)
            operation = {".*": "hadamard", "./": "hdiv", **_LOOSE}[sign]
            if operation in ("hadamard", "hdiv"):
                return functions.entrywise(self.build, operation, left, right)
            return self.build.apply(operation, left, right)
        if sign == BESIDE and self._is_letter_for_cross(left, right):
            return self._of_vectors(left, "×", self.waiting.pop().term)
        if sign in ("·", "×") and is_vector(left):
            return self._of_vectors(left, sign, right)
        if sign == "@" and is_vector(left):
            return functions.matmul(self.build, left, right)
        if sign == "*" and not (left.shape.is_scalar or right.shape.is_scalar):
            if self.cursor.formula.has_matmul:
                raise self.cursor.unreadable(
                    f"beside @, this * could be the matrix product ({left}) @ ({right}) "
                    f"or the entry-by-entry product hadamard({left}, {right})",
                    token,
                )
            formula = self.cursor.formula
            is_entrywise = not left.shape.is_square or formula.has_sum  # as in np.sum(A*B)
            if formula.is_numpy and left.shape == right.shape and is_entrywise:
                return self.build.apply("hadamard", left, right)
        return self._times(left, right)

    def _is_letter_for_cross(self, left: Term, right: Term) -> bool:
        """As in `a x b`, where no x is declared."""
        is_letter = right == Symbol("x") and not self.cursor.formula.vocabulary.find("x")
        return is_letter and self._comes(BESIDE) and left.shape == self.waiting[-1].term.shape == Shape.of(3)

    def _times(self, left: Term, right: Term) -> Term:
        """In `A*x'*y`, the real `x'*y` is one factor."""
        if not self.build.can_multiply(left, right) and right.shape.rows == ONE:
            real = right
            with self.cursor.nested():
                while self.waiting and not real.shape.is_scalar:
                    real = self._extend(real)
            right = real if real.shape.is_scalar else right
        return self.build.apply("mul", left, right)

    def _of_vectors(self, left: Term, sign: str, right: Term) -> Term:
        while not is_vector(right) and self._comes(BESIDE):
            right = self._extend(right)
        if not is_vector(right):
            return self._times(left, right)
        if sign == "×":
            if left.shape != Shape.of(3):
                raise ShapeError(
                    f"× between vectors is the cross product of 3-vectors, but {left} is {left.shape}"
                )
            return self.build.apply("cross", left, right)
        if (self._comes("×") or self._comes("∧")) and is_vector(self.waiting[-1].term):
            right = self._extend(right)
        return functions.inner(self.build, left, right)

    def _divide(self, left: Term, right: Term, token: Token) -> Term:
        while self._comes(BESIDE) and self.cursor.otherwise(token):
            right = self._extend(right)
        is_matlab = right.shape.is_square and left.shape.columns == right.shape.rows != ONE
        if is_matlab and self.cursor.formula.is_answer:
            if not left.shape.is_square:  # the inverse fits on the right alone
                return self.build.apply("mul", left, self.build.inverse(right))
            raise self.cursor.unreadable(
                f"dividing by a matrix could mean ({left})*inv({right}) or inv({right})*({left})", token
            )
        return divide(self.cursor, token, left, right)
