"""Rules on an answer whose key is a statement, a set of values or a span."""

import re
from collections.abc import Sequence

from ...algebra.compounds import Compound, ValueSet
from ...algebra.errors import InputError
from ...algebra.evaluation import Undefined
from ...algebra.reading.compounds import read_alike, read_compound
from ...algebra.scope import Scope
from ...algebra.terms import Term
from ...authoring.answers import Answer
from ...authoring.results import is_numeric
from .matching import Match, match
from .records import RIGHT, WRONG, Ruling, named, review


def examine_compound(text: str, answer: Answer, alternatives: Sequence[str]) -> Ruling:
    try:
        typed = read(text, answer)
    except InputError as error:
        return review(
            "unreadable", re.sub("is not declared: .*", "means nothing in this question", error.cause)
        )
    rulings = [_against(right, text, typed, answer, RIGHT) for right in (answer.text, *alternatives)]
    if RIGHT not in rulings:
        rulings += [_against(wrong.text, text, typed, answer, named(wrong)) for wrong in answer.mistakes]
    best = max(rulings, key=lambda it: (it.share == 1, it.share is None, it.share or 0, bool(it.mistake)))
    return best._replace(latex=typed.latex)


def read(text: str, answer: Answer) -> Compound:
    """Raises `InputError` unless it is of the key's kind."""
    scope = Scope(answer.declarations)
    if (key := read_compound(answer.text, scope)) is None:
        raise InputError(f"the key of {answer.name} is no {answer.kind}")
    return read_alike(text, key, scope)


def _against(target: str, text: str, typed: Compound, answer: Answer, if_same: Ruling) -> Ruling:
    from ...proof.answers import same

    try:
        found = same(target, text, answer.declarations, in_terms_of=answer.in_terms_of)
        if found.verdict != "different":
            return if_same if found else review(found.verdict, found.reason)  # pyright: ignore[reportArgumentType]
        wanted = read(target, answer)
        if isinstance(wanted, ValueSet) and all(map(is_numeric, (*wanted.terms, *typed.terms))):
            rounding = _rounding(wanted.terms, typed.terms, answer.decimals or 1)
            if rounding >= Match.ROUNDED and answer.decimals is not None:
                return if_same
            may_be_rounded = rounding and re.search(r"\d[.,]\d", text)
        else:
            may_be_rounded = re.search(r"\.\d\d", text)
    except (InputError, Undefined) as error:
        return review("undecided", str(error))
    return review("doubtful", "it is not exactly right, but may be rounded") if may_be_rounded else WRONG


def _rounding(wanted: Sequence[Term], typed: Sequence[Term], places: int) -> Match:
    """Each value must round to one that was typed, and each that was typed must be such a rounding."""
    table = [[match(value, each, Scope(), places) for each in typed] for value in wanted]
    lines = (*table, *zip(*table, strict=True))
    return min(map(max, lines)) if wanted and len(set(typed)) >= len(set(wanted)) else Match.NO
