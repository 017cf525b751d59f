"""Reads a formula in every honest way, and insists that exactly one makes sense."""

from typing import NamedTuple, cast

from ..claims import Relation, Sign
from ..errors import Ambiguous, InputError, ShapeError
from ..names import other_form, parse_name
from ..sizes import Shape
from ..terms import Dimension, Term
from . import limits
from .elaboration import RULES
from .elaboration.elaborator import Elaborator
from .elaboration.setting import Setting, Vocabulary
from .elaboration.sums import indexed_vector
from .forks import Path
from .parsing import parse
from .parsing.lexer import Lexer
from .source import Source, Token
from .tree import Chain, Either, Formula, Node


class Reading(NamedTuple):
    terms: tuple[Term, ...]
    relations: tuple[Relation, ...]  # between the terms, if they are the sides of a chain
    new_names: tuple[Term, ...]
    fork: tuple[int, str]

    def __str__(self) -> str:
        return f"{self.terms[0]}" + "".join(f" {step.sign} {step.right}" for step in self.relations)


def read(
    source: Source,
    vocabulary: Vocabulary,
    is_stored: bool,
    is_chain: bool = False,
    like: Shape | None = None,
    beside: tuple[Term, ...] = (),
) -> Reading:
    formula = parse_under(vocabulary, Lexer(source), is_chain)
    return only_reading(Setting(formula, vocabulary, like, beside, is_stored))


def parse_under(vocabulary: Vocabulary, lexer: Lexer, is_chain: bool = False) -> Formula:
    has_sum = any(token.text == "∑" for token in lexer.tokens)

    def is_known(spelling: str) -> bool:
        found = vocabulary.find(spelling) or ("_" in spelling and vocabulary.find_loosely(spelling))
        return bool(found or (has_sum and indexed_vector(spelling, vocabulary.find)))

    return parse(lexer, is_known, is_chain)


def only_reading(setting: Setting) -> Reading:
    """Raises `Ambiguous` if the shapes leave several, and `ShapeError` only if every reading clashes."""
    source, path = setting.formula.source, Path()
    twins = None if setting.is_stored else _twins(setting)
    if twins and twins.are_apart:
        raise twins.error(source)
    readings: dict[object, Reading] = {}
    failures: list[tuple[bool, int, InputError]] = []
    for attempt, _ in enumerate(path.runs()):
        if attempt == min(limits.READINGS, limits.EFFORT // len(setting.formula.tokens)):
            raise source.unreadable(limits.TOO_MANY_WAYS)
        e = Elaborator(RULES, setting, path)
        try:
            reading = _elaborate(e, setting.formula.tree)
            if e.doubted and setting.like in (None, reading.terms[0].shape):
                raise e.doubted
            if not e.doubted:
                readings.setdefault(reading.relations or reading.terms, reading)
        except (limits.PastLimit, Ambiguous):
            raise
        except RecursionError:
            raise source.unreadable(limits.TOO_LONG) from None
        except InputError as error:
            failures.append((not isinstance(error, ShapeError), e.progress, error))
        if e.doubted:
            failures.append((True, limits.EFFORT, e.doubted))
    if not readings:
        error = max(failures, key=lambda failure: failure[:2])[2]
        raise _excused(setting, twins, error) if isinstance(error, ShapeError) else error
    fitting = [reading for reading in readings.values() if setting.like in (None, reading.terms[0].shape)]
    if fitting[1:] and not setting.is_stored:
        first, second, *_ = fitting
        at, advice = second.fork
        other = "with another meaning of a name" if str(first) == str(second) else f"as {second}"
        cause = f"this could be read as {first} or {other}: {advice}"
        found = tuple(reading.relations or reading.terms[0] for reading in fitting)
        raise Ambiguous(cause, source.locate(at), found)
    return fitting[0] if fitting else next(iter(readings.values()))


def _elaborate(e: Elaborator, root: Node) -> Reading:
    if isinstance(root, Either) and isinstance(root.options[0].node, Chain):
        is_sign = not e.setting.texts.isdisjoint(("!=", "~="))
        advice = "write ≠ for a difference, or a space before =" if is_sign else "add brackets"
        root = root.options[e.fork_at(root.at, len(root.options), advice)].node
    if not isinstance(root, Chain):
        term = e.make(e.setting.formula.tokens[0].at, e.build.finish, e.term(root), e.setting.like)
        return Reading((term,), (), tuple(e.new_names.values()), e.fork)

    def relations(sides: tuple[Term, ...]) -> tuple[Relation, ...]:
        steps = zip(sides, root.sides[1:], sides[1:], strict=False)
        locate = e.setting.formula.source.locate
        return tuple(
            Relation(left, cast(Sign, sign), right, locate(at)) for left, (at, sign, _), right in steps
        )

    sides = e.build.alike(*(e.term(side.node) for side in root.sides))
    if e.build.has_unknowns:
        relations(sides)  # a clash comes before a size that nothing tells
        sides = tuple(e.make(root.at, e.build.finish, side) for side in sides)
    return Reading(sides, relations(sides), tuple(e.new_names.values()), e.fork)


class _Twins(NamedTuple):
    """Two ways in which one text writes what is declared as one name."""

    first: Token
    second: Token
    are_apart: bool  # a vector is often bold in one place and plain in the next

    def error(self, source: Source) -> Ambiguous:
        first, second = (
            f"{token.font} {token.text}".strip() for token in self[:2] if isinstance(token, Token)
        )
        cause = f"{first} and {second} could be one thing or two: write them alike, or declare two names"
        return Ambiguous(cause, source.locate(self.second.at))


def _twins(setting: Setting) -> _Twins | None:
    """As `\\phi` beside `\\varphi`, or `\\mathcal{L}` beside `L`."""
    names = [token for token in setting.formula.tokens if token.kind == "name"]
    if not any(token.font or token.text.startswith("var") for token in names):
        return None
    seen: dict[object, Token] = {}
    twins = []
    for token in names:
        term = setting.vocabulary.find(token.text)
        if (term is None and token.text == "I") or isinstance(term, Dimension):
            continue
        first = seen.setdefault(term or parse_name(token.text), token)
        fonts = {"" if each.font in ("upright", "text") else each.font for each in (first, token)}
        is_other_form = parse_name(first.text) == parse_name(other_form(token.text)) != parse_name(token.text)
        if len(fonts) > 1 or is_other_form:
            is_sloppy = fonts == {"", "bold"} and term is not None and not term.shape.is_scalar
            twins.append(_Twins(first, token, is_other_form or not is_sloppy))
    return max(twins, key=lambda each: each.are_apart, default=None)


def _excused(setting: Setting, twins: _Twins | None, clash: ShapeError) -> InputError:
    """A clash is no slip if it may come of our taking two things for one."""
    source, tokens = setting.formula.source, setting.formula.tokens
    if twins:
        return twins.error(source)
    has_other_signs = source.is_tex or not setting.texts.isdisjoint(("⊤", "T", "×", "·", "⟨"))
    for name, prime in zip(tokens, tokens[1:], strict=False):
        if has_other_signs and name.kind == "name" and prime.text in ("'", "′"):
            cause = f"{name.text}' could be a transpose, but then {clash.cause}; or a second {name.text}"
            return Ambiguous(f"{cause}: declare {name.text}prime for that", source.locate(prime.at))
    return clash
