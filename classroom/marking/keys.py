"""One answer's key, read once: it reads what a student typed, and says how well that matches."""

import re
from functools import cached_property

from ...algebra.claims import Relation
from ...algebra.errors import InputError
from ...algebra.scope import Scope
from ...algebra.terms import Named, Symbol, Term
from ...authoring.results import is_numeric
from .conditions import meets
from .literals import read_literal
from .matching import Match, flat, match, value_of
from .records import Scheme
from .restating import Form, has_gradient, numeric_form, symbolic_form

_NUMBER = r"[-+−]?[\d.]+(?:/\d+)?"
_SPACED_LIST = re.compile(rf"(?:\w+ *= *)?(\( *)?(?P<entries>{_NUMBER}(?: +{_NUMBER})+)(?(1) *\))")
_ROUND_WITH_SEMICOLONS = re.compile(r"\(([^()\\;]+;[^()\\]+)\)")


class Restated(Exception):
    """The text names what was asked for, so it has no value of its own."""


class Key:
    def __init__(self, scheme: Scheme, name: str) -> None:
        self.scheme, self.answer = scheme, scheme.answers[name]
        self.scope = Scope(self.answer.declarations)
        self.term = read_literal(self.answer.text) or self.scope.read(self.answer.text)
        self.is_numeric = is_numeric(self.term)
        self.unknown = Symbol(name, self.term.shape)
        self._known: dict[str, Term] = {}

    @cached_property
    def question(self) -> Scope:
        """The key's symbols, with the given values under their names."""
        scope = self.scope.copy()
        for name, text in self.scheme.given.items():
            if name not in scope and name != self.answer.name:
                scope.bind(name, scope.read(text))
        return scope

    @cached_property
    def all_names(self) -> Scope:
        """The question's names, with the other answers' keys under theirs."""
        scope = self.question.copy()
        for name, other in self.scheme.answers.items():
            if name not in scope and name != self.answer.name and not (other.options or other.declarations):
                scope.bind(name, Scope().read(other.text))
        return scope

    def known(self, text: str) -> Term:
        """A mistake or an alternative."""
        if text not in self._known:
            self._known[text] = read_literal(text) or self.scope.read(text, self.term.shape)
        return self._known[text]

    def read(self, text: str) -> Term:
        """Raises `InputError` for text with no single reading, and `Restated`."""
        if (literal := read_literal(text)) and literal.shape == self.term.shape:
            return literal
        text = re.sub(r"≈|\\approx", "=", text)
        if not self.term.shape.is_scalar:  # (3 -2) and (3; -2) are lists, where one is asked for
            spaced = _SPACED_LIST.fullmatch(text)
            text = f"[{', '.join(spaced['entries'].split())}]" if spaced else text
            text = _ROUND_WITH_SEMICOLONS.sub(r"[\1]", text)
        try:
            return self.scope.read_answer(text, self.term, lenient=True)
        except InputError as unreadable:
            scope = self.all_names.copy()
            scope.undeclared_are_real = True
            if self.answer.name not in scope:
                scope.add(self.unknown)
            try:
                term = scope.read_answer(text, self.term, lenient=True)
            except InputError:
                raise unreadable from None
            if has_gradient(term) or term == self.unknown:
                raise Restated from None
            if not self.is_numeric or term.symbols:
                raise
            return term

    def form(self, typed: Term) -> Form:
        if typed == self.term:
            return "worked out"
        if not self.is_numeric:
            return symbolic_form(typed, self.term)
        form = numeric_form(typed, self._givens)
        if form == "worked out" or any(isinstance(part, Named) for part in typed.walk()):
            return form
        return form if numeric_form(self.term, self._givens) == "worked out" else "worked out"

    def match(self, typed: Term) -> Match:
        """Against the key, its conditions, and the alternatives that amendments accept."""
        if self.answer.conditions:
            best = meets(self._conditions, self.unknown, typed, self.scope, self.answer.decimals)
            if best and self.is_numeric and _is_complex(typed) and not _is_complex(self.term):
                best = Match.UNDECIDED
        else:
            best = self.equals(self.term, typed)
        for text in self.scheme.alternatives.get(self.answer.name, ()):
            best = max(best, self.equals(self.known(text), typed))
        return best

    def equals(self, target: Term, typed: Term) -> Match:
        return match(target, typed, self.scope, self.answer.decimals)

    def _givens(self) -> list[Term]:
        named = (self.question.find(name) for name in self.scheme.given)
        return [each.body for each in named if isinstance(each, Named)]

    @cached_property
    def _conditions(self) -> list[Relation]:
        scope = self.scope.copy()
        scope.add(self.unknown)
        return [relation for text in self.answer.conditions for relation in scope.relations(text)]


def _is_complex(term: Term) -> bool:
    return any(entry.imag for entry in flat(value_of(term)))
