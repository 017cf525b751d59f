"""The grammar, by recursive descent: sums of products of signed powers of atoms."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..sizes import Shape
from ..terms import Constant, Term, number
from . import atoms, brackets, calls, functions, products, sums, superscripts
from .cursor import Cursor, Formula
from .products import BESIDE, Factor
from .source import TIGHT, Token

_PREFIXES = (r"\frac", r"\sqrt", "√", "∇", r"\bar", r"\norm", r"\abs", r"\binom", "∑")
_MIXED_NUMBER = re.compile(r"\d+ \\frac (\{ \d+ \} \{ \d+ \}|\d\d )")


class Parser(Cursor):
    def __init__(self, formula: Formula, choices: list[bool], like: Shape | None) -> None:
        super().__init__(formula, choices)
        self.new_names: dict[str, Term] = {}  # undeclared reals, and sizes first named in I(n)
        self.in_sizes = False
        self.like = like
        self.index_name: str | None = None  # of the sum that is being read
        self.entries: dict[Term, Term] = {}  # in that sum, the vector of which each x_i is an entry
        self.last_bars: tuple[int, int] | None = None  # the span of the latest |...|
        self._bar: str | None = None  # the bar that would close the innermost bracket
        self._parted_by: int | None = None  # the least gap that parts entries, as in MATLAB's [a -b]

    def enclosed(self, bar: str | None = None, parted_by: int | None = None) -> Term:
        """A whole expression, at the start of the text or inside a bracket."""
        outer = self._bar, self._parted_by
        self._bar, self._parted_by = bar, parted_by
        term = self.product()
        while (sign := self.token).text in ("+", "-") and not (
            self._is_parted() and self.peek().gap == TIGHT
        ):
            self.next()
            term = self.apply(sign, "add" if sign.text == "+" else "sub", *self._spread(term, self.product()))
        self._bar, self._parted_by = outer
        return term

    def _spread(self, left: Term, right: Term) -> tuple[Term, Term]:
        """In `x.*x + lam`, the real is added to every entry."""
        vector, real = (left, right) if right.shape.is_scalar else (right, left)
        if not (real.shape.is_scalar and functions.is_vector(vector) and self.formula.is_entrywise):
            return left, right
        spread = self.build.apply("mul", real, Constant("ones", vector.shape, True))
        return (left, spread) if real is right else (spread, right)

    def _is_parted(self) -> bool:
        return self._parted_by is not None and self.token.gap >= self._parted_by

    @contextmanager
    def reading_sizes(self) -> Iterator[None]:
        outer, self.in_sizes = self.in_sizes, True
        yield
        self.in_sizes = outer

    def product(self, first: Term | None = None) -> Term:
        factors = [Factor(BESIDE, first or self.signed(), self.token)]
        while True:
            token = self.token
            if token.text in products.SIGNS and not (self.in_sizes and token.text == "×"):
                self.next()
                factors.append(Factor(token.text, self.signed(), token))
            elif token.text == "." and self.peek().kind in ("name", "open"):
                self.next()
                factors.append(Factor("·", self.power(), token))
            elif self.starts_factor():
                self._refuse_adjacent_numbers()
                factors.append(Factor(BESIDE, self.power(), token))
            else:
                return products.multiply(self, factors)

    def starts_factor(self) -> bool:
        token = self.token
        if self._is_parted():
            return False
        if token.kind != "sign":
            return token.kind in ("number", "name", "function", "open", "begin")
        if token.text != self._bar:
            return token.text in _PREFIXES or token.text in ("|", "‖")
        after_number = self.tokens[self.index - 1].kind == "number" and self.peek().gap == TIGHT
        return (
            after_number and self.peek().kind in ("name", "function") and self.otherwise(token)
        )  # |2|x| - 1|

    def _refuse_adjacent_numbers(self) -> None:
        previous, token = self.tokens[self.index - 1], self.token
        if previous.kind != "number" or (self.index > 1 and self.tokens[self.index - 2].text in ("^", "_")):
            return
        if token.kind == "number" and self.tokens[self.index - 2].text != r"\frac":
            raise self.unreadable(f"expected a sign between {previous.text} and {token.text}")
        is_argument = r"\frac" in (before.text for before in self.tokens[max(self.index - 3, 0) : self.index])
        if not is_argument and _MIXED_NUMBER.match(" ".join(self.peek(ahead).text for ahead in range(-1, 8))):
            cause = (
                f"this could be {previous.text} plus the fraction or {previous.text} times it: write + or *"
            )
            raise self.unreadable(cause)

    def signed(self) -> Term:
        signs = []
        while self.token.text in ("+", "-"):
            signs.append(self.next())
        term = self.power()
        for sign in reversed(signs):
            term = self.apply(sign, "neg", term) if sign.text == "-" else term
        return term

    def power(self) -> Term:
        term = self.atom()
        while True:
            token = self.token
            if token.text in ("'", ".'", "⊤"):
                self._refuse_derivative(term)
                term = self.apply(self.next(), "transpose", term)
            elif token.text in ("^", "**", ".^"):
                term = superscripts.raised(self, term)
            elif token.kind == "method":
                term = calls.method(self, term)
            elif token.text == "_" and (self.accept("_", "×") or self.accept("_", "{", "×", "}")):
                term = self.make(token, functions.cross_matrix, self.build, term)
            elif token.text == "°":
                term = self.make(self.next(), functions.radians, self.build, term)
            elif token.text == "%":
                term = self.apply(self.next(), "div", term, number(100))
            elif token.text == "!" and self.peek().text != "!":
                term = self.make(self.next(), functions.factorial, term)
            else:
                return term

    def _refuse_derivative(self, term: Term) -> None:
        is_of_reals = (
            term.symbols and not self.formula.has_matrices and not self.formula.vocabulary.is_complex
        )
        if self.formula.is_answer and self.token.text == "'" and is_of_reals:
            raise self.unreadable(f"this prime could be a transpose or a derivative of {term}")

    def argument(self) -> Term:
        """An argument of a LaTeX command: a group, or else one character, as in `\\frac12`."""
        token = self.token
        is_script = self.tokens[self.index - 1].text in ("^", "_")
        if token.kind == "number" and len(token.text) > 1 and token.text[:2].isdigit() and not is_script:
            digits = token._replace(text=token.text[0]), Token("number", token.text[1:], token.at + 1)
            self.tokens = [*self.tokens[: self.index], *digits, *self.tokens[self.index + 1 :]]
        return self.atom()

    def atom(self) -> Term:
        token = self.token
        if token.kind == "number":
            return atoms.numeral(self)
        with self.nested():
            if token.kind == "name":
                return atoms.name(self)
            if token.kind == "function":
                return calls.call(self)
            if token.kind == "begin":
                return brackets.environment(self)
            if token.kind != "close" and (reader := _ATOMS.get(token.text)):
                return reader(self)
        raise self.unexpected("a number, a name or a bracket")


_ATOMS = {
    "(": brackets.group,
    "{": brackets.group,
    "[": brackets.square,
    "⟨": brackets.angle,
    "|": brackets.bars,
    "‖": brackets.bars,
    r"\frac": calls.fraction,
    r"\sqrt": calls.tex_root,
    "√": lambda p: calls.root(p, p.next()),
    "∇": calls.nabla,
    "∑": sums.summation,
    r"\binom": calls.binomial,
    r"\bar": calls.conjugate,
    r"\norm": lambda p: p.apply(p.next(), "norm", p.argument()),
    r"\abs": lambda p: p.apply(p.next(), "abs", p.argument()),
}
