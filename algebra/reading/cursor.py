"""One attempt to read a formula: the tokens, the position in them, and the choices made so far."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

from ..errors import NOWHERE, InputError, Unreadable
from ..terms import Symbol, Term
from . import limits
from .builder import Builder
from .source import Source, Token


class Vocabulary(Protocol):
    """What the reader needs of a `Scope`."""

    undeclared_are_real: bool

    def find(self, spelling: str) -> Term | None: ...

    def find_loosely(self, spelling: str) -> Term | None: ...

    def is_size(self, name: str) -> bool: ...

    @property
    def is_complex(self) -> bool: ...

    @property
    def symbols(self) -> tuple[Symbol, ...]: ...


class Formula(NamedTuple):
    """Tokens ready to be parsed, and how to take them."""

    source: Source
    tokens: list[Token]
    vocabulary: Vocabulary
    is_tex: bool
    is_numpy: bool
    is_answer: bool = False
    is_lenient: bool = False  # (3, -2) is a list
    lists_are_rows: bool = False  # [3, -2] is a row, as in MATLAB
    ones_are_square: bool = False  # ones(3) is 3×3, as in MATLAB
    key: Term | None = None  # of the question that this answers

    @property
    def is_entrywise(self) -> bool:
        """Whether this is an answer that works entry by entry, where `x + 1` and `x/y` make sense."""
        signs = (".*", "./", ".^", "⊙", "⊘")
        return self.is_answer and (self.is_numpy or any(token.text in signs for token in self.tokens))

    @property
    def has_matrices(self) -> bool:
        """Whether anything declared or written here is more than a real."""
        makers = ("[", "diag", "eye", "identity", "ones", "zeros", "dft")
        is_written = any(token.kind == "begin" or token.text in makers for token in self.tokens)
        return is_written or not all(symbol.shape.is_scalar for symbol in self.vocabulary.symbols)

    @property
    def has_sum(self) -> bool:
        return any(token.text == "sum" for token in self.tokens)

    @property
    def has_matmul(self) -> bool:
        """Whether the writer has another sign for the matrix product, so that `*` may be NumPy's."""
        return any(
            text == "@" or (text in ("dot", "matmul") and (self.is_numpy or kind == "method"))
            for kind, text, _, _ in self.tokens
        )


class Cursor:
    def __init__(self, formula: Formula, choices: list[bool]) -> None:
        self.formula = formula
        self.tokens = formula.tokens
        self.index = 0
        self.build = Builder()
        self.choices = choices
        self.chosen = 0
        self.fork: Token | None = None  # where the reading last left the first way
        self._nesting = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)]

    def next(self) -> Token:
        token = self.token
        self.index += token.kind != "end"
        return token

    def accept(self, *texts: str) -> bool:
        """Steps over these tokens, if they come next in this order."""
        if all(self.peek(ahead).text == text for ahead, text in enumerate(texts)):
            self.index += len(texts)
            return True
        return False

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(text)

    def unexpected(self, wanted: str) -> Unreadable:
        found = "the text ends" if self.token.kind == "end" else f"found {self.token.text}"
        return self.unreadable(f"expected {wanted}, but {found}")

    def unreadable(self, cause: str, token: Token | None = None) -> Unreadable:
        return self.formula.source.unreadable(cause, (token or self.token).at)

    def otherwise(self, token: Token) -> bool:
        """A fork between two honest readings: False on the first attempt, True on a later one."""
        if self.chosen == len(self.choices):
            self.choices.append(False)
        self.chosen += 1
        if self.choices[self.chosen - 1]:
            self.fork = token
        return self.choices[self.chosen - 1]

    def make(self, token: Token, maker: Callable[..., Term], *arguments: object) -> Term:
        """Calls `maker`, and points any complaint of its at `token`."""
        try:
            return maker(*arguments)
        except InputError as error:
            raise self.placed(error, token) from None

    def placed(self, error: InputError, token: Token) -> InputError:
        if error.place != NOWHERE:
            return error
        return type(error)(error.cause, self.formula.source.locate(token.at))

    def apply(self, token: Token, operation: str, *arguments: Term) -> Term:
        return self.make(token, self.build.apply, operation, *arguments)

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._nesting += 1
        if self._nesting > limits.NESTING:
            raise self.placed(limits.TooLarge(limits.TOO_DEEP), self.token)
        yield
        self._nesting -= 1
