"""Reads a formula in every honest way, and insists that exactly one makes sense."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, cast, get_args

from ..claims import Relation, Sign
from ..errors import InputError, ShapeError
from ..sizes import Shape
from ..terms import Term
from . import limits
from .cursor import Formula, Vocabulary
from .lexer import Lexer
from .parser import Parser
from .products import SIGNS
from .source import Source, Token
from .sums import indexed_vector
from .words import find_names

RELATION_SIGNS = get_args(Sign)
_NEEDS_MORE = frozenset((*SIGNS, *RELATION_SIGNS, "+", "-", "^", "**", "_"))


class Reading(NamedTuple):
    terms: tuple[Term, ...]
    signs: tuple[Token, ...]  # between the terms, if they are the sides of relations
    parser: Parser

    def __str__(self) -> str:
        signs = (*(f" {sign.text} " for sign in self.signs), "")
        return "".join(f"{term}{sign}" for term, sign in zip(self.terms, signs, strict=True))

    @property
    def relations(self) -> tuple[Relation, ...]:
        locate = self.parser.formula.source.locate
        steps = zip(self.terms, self.signs, self.terms[1:], strict=False)
        return tuple(
            Relation(left, cast(Sign, sign.text), right, locate(sign.at)) for left, sign, right in steps
        )


def prepare(lexer: Lexer, tokens: list[Token], vocabulary: Vocabulary) -> Formula:
    source = lexer.source
    if not tokens:
        raise source.unreadable("there is nothing to read")
    is_script = any(token.text in ("^", "_", "lambda") for token in tokens[-2:-1])  # A^+, [v]_×, lambda_
    if tokens[-1].text in _NEEDS_MORE and not is_script:
        raise source.unreadable(f"the text ends after {tokens[-1].text}", tokens[-1].at)
    has_sum = any(token.text == "∑" for token in tokens)

    def is_known(spelling: str) -> bool:
        found = vocabulary.find(spelling) or ("_" in spelling and vocabulary.find_loosely(spelling))
        return bool(found or (has_sum and indexed_vector(spelling, vocabulary.find)))

    named = find_names(source, tokens, is_known)
    return Formula(source, named, vocabulary, lexer.is_tex, lexer.is_numpy)


def read_term(source: Source, vocabulary: Vocabulary, like: Shape | None = None) -> Reading:
    lexer = Lexer(source)
    return read_formula(prepare(lexer, lexer.tokens, vocabulary), like)


def read_formula(formula: Formula, like: Shape | None) -> Reading:
    def parse(p: Parser) -> Reading:
        term = p.enclosed()
        _expect_end(p)
        return Reading((p.make(p.tokens[0], p.build.finish, term, like),), (), p)

    return _only_reading(formula, parse, like)


def read_relations(source: Source, vocabulary: Vocabulary) -> Reading:
    """A chain such as `A = B <= C`."""

    def parse(p: Parser) -> Reading:
        sides, signs = [p.enclosed()], []
        while p.token.text in RELATION_SIGNS:
            signs.append(p.next())
            sides.append(p.enclosed())
        _expect_end(p)
        if not signs:
            raise p.unexpected("= and a right side")
        terms = tuple(p.make(signs[0], p.build.finish, side) for side in _alike(p, signs, sides))
        return Reading(terms, tuple(signs), p)

    lexer = Lexer(source)
    return _only_reading(prepare(lexer, lexer.tokens, vocabulary), parse, None)


def _alike(p: Parser, signs: list[Token], sides: list[Term]) -> tuple[Term, ...]:
    terms = p.build.alike(*sides)
    for left, sign, right in zip(terms, signs, terms[1:], strict=False):
        Relation(left, cast(Sign, sign.text), right, p.formula.source.locate(sign.at))  # checks the shapes
    return terms


def _expect_end(p: Parser) -> None:
    if p.token.kind != "end":
        raise p.unexpected("a sign such as + or *")


def _only_reading(formula: Formula, parse: Callable[[Parser], Reading], like: Shape | None) -> Reading:
    readings: dict[tuple[Term, ...], Reading] = {}
    failures: list[tuple[int, InputError]] = []
    for parser in _attempts(formula, like):
        try:
            reading = parse(parser)
        except limits.TooLarge:
            raise
        except InputError as error:
            failures.append((parser.index, error))
            continue
        readings.setdefault(reading.terms, reading)
        if sum(like in (None, terms[0].shape) for terms in readings) > 1:
            break
    if not readings:
        raise max(failures, key=lambda failure: (failure[0], isinstance(failure[1], ShapeError)))[1]
    fitting = [reading for reading in readings.values() if like in (None, reading.terms[0].shape)]
    if len(fitting) > 1:
        first, second = fitting
        cause = f"this could be read as {first} or as {second}: add brackets or a * to say which"
        raise second.parser.unreadable(cause, second.parser.fork)
    return fitting[0] if fitting else next(iter(readings.values()))


def _attempts(formula: Formula, like: Shape | None) -> Iterator[Parser]:
    """A parser for each path through the forks that the parsers before it met."""
    choices: list[bool] = []
    for _ in range(min(limits.READINGS, limits.EFFORT // len(formula.tokens))):
        yield Parser(formula, choices, like)
        while choices and choices[-1]:
            choices.pop()
        if not choices:
            return
        choices[-1] = True
    raise formula.source.unreadable("there are too many ways to read this: add brackets or * signs")
