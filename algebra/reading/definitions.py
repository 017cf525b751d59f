"""`let f(u, v) := E`. Its parameters have no shapes, so E is read anew for each list of arguments."""

from contextlib import suppress

from ..errors import Ambiguous, InputError, Unreadable
from ..indexed import is_whole
from ..sizes import ONE
from ..symbols import Index
from ..terms import Call, Symbol, Term
from .elaboration.setting import Setting, Vocabulary
from .parsing.lexer import Lexer
from .readings import only_reading, parse_under
from .source import Source


class NamedFunction:
    """`vocabulary` must not change afterwards: a name in the body means what it meant at the definition."""

    def __init__(
        self, name: str, parameters: tuple[str, ...], body: Source, vocabulary: Vocabulary, is_stored: bool
    ) -> None:
        self.name, self._parameters, self._body = name, parameters, body
        self._vocabulary, self._is_stored = vocabulary, is_stored
        self._lexer = Lexer(body)
        self._read: dict[tuple[Term, ...], Term] = {}
        if len(set(parameters)) < len(parameters):
            raise body.unreadable(f"each parameter of {name} needs a name of its own")
        if not self._lexer.tokens:
            raise body.unreadable("there is nothing to read")

    def may_mention(self, name: str) -> bool:
        """Whether its body may hold the name."""
        words = " ".join(token.text for token in self._lexer.tokens)
        return name[0] in words and name not in self._parameters

    def __call__(self, arguments: tuple[Term, ...]) -> Term:
        if len(arguments) != (count := len(self._parameters)):
            raise Unreadable(f"{self.name} takes {count} argument{'s' * (count > 1)}, not {len(arguments)}")
        body = self._at(arguments)
        parameters = tuple(map(_parameter, self._parameters, arguments))
        with suppress(InputError):  # an argument is needed as it is, as a size is in I(n)
            return Call(self.name, body, arguments, parameters, self._at(parameters))
        return body

    def _at(self, arguments: tuple[Term, ...]) -> Term:
        if arguments not in self._read:
            bound = dict(zip(self._parameters, arguments, strict=True))
            formula = parse_under(self._vocabulary, self._lexer, bound=bound)
            try:
                setting = Setting(formula, self._vocabulary, is_stored=self._is_stored, arguments=bound)
                self._read[arguments] = only_reading(setting).terms[0]
            except Ambiguous as error:  # its readings are not those of the text that calls it
                raise Ambiguous(error.cause, error.place) from None
        return self._read[arguments]


def _parameter(name: str, argument: Term) -> Symbol:
    if is_whole(argument):
        return Index(name, count=ONE)  # it is only printed, so its range does not matter
    return Symbol(name, argument.shape, frozenset({"complex"} if argument.is_complex else ()))
