"""Judges a typed answer against a key."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Literal

from ..algebra.claims import Relation
from ..algebra.errors import Ambiguous, InputError, Place, ShapeError, Unreadable
from ..algebra.printing import relation_to_latex
from ..algebra.reading.builder import Unsized
from ..algebra.scope import Scope
from ..algebra.terms import Term, number
from ..algebra.textfiles import read_text
from .prover import judge, judge_step
from .refutation.counterexamples import Counterexample
from .refutation.emptiness import EmptyDomain
from .standings import Standing
from .verdicts import as_code

SECONDS = 3.0  # of processor time for each search on one answer
Ruling = Literal["same", "different", "unreadable", "undecided"]
_RULINGS: dict[Standing, Ruling] = {
    Standing.PROVED: "same",
    Standing.TESTED: "same",
    Standing.REFUTED: "different",
    Standing.UNDECIDED: "undecided",
}


@dataclass(frozen=True)
class Comparison:
    """True only if the verdict is `same`. An answer that could not be read has no standing."""

    verdict: Ruling
    standing: Standing | None = None
    reason: str = ""
    counterexample: Counterexample | None = None
    relation: Relation | None = field(default=None, compare=False)  # key = answer, as they were read

    def __bool__(self) -> bool:
        return self.verdict == "same"

    def _heading(self) -> str:
        return f"same ({self.standing})" if self else self.verdict

    def __str__(self) -> str:
        details = (str(detail) for detail in (self.reason, self.counterexample) if detail)
        return "\n    ".join([self._heading(), *details])

    __repr__ = __str__

    def _repr_markdown_(self) -> str:
        paragraphs = [f"**{self._heading()}**"]
        if self.relation:
            shown = replace(self.relation, sign="!=") if self.verdict == "different" else self.relation
            paragraphs.append(f"$${relation_to_latex(shown)}$$")
        paragraphs += [self.counterexample._repr_markdown_()] if self.counterexample else []
        return "\n\n".join(paragraphs + ([as_code(self.reason)] if self.reason else []))

    def to_json(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            "standing": self.standing,
            "reason": self.reason,
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }


def compare(key: Term, answer: Term, scope: Scope, seconds: float = SECONDS) -> Comparison:
    """The answer must equal the key, and be defined almost everywhere that the key is, at every size."""
    if key.shape != answer.shape:
        reason = f"the key is {key.shape} but the answer is {answer.shape}"
        return Comparison("different", Standing.REFUTED, reason)
    relation = Relation(key, "=", answer)
    try:
        verdict = judge_step(scope.claim("answer", (relation,)), seconds)
    except EmptyDomain as error:
        judge(scope.claim("key", (Relation(key, "=", key),)), seconds)  # raises if the key is at fault
        return Comparison("different", Standing.REFUTED, error.cause, relation=relation)
    except Unreadable as error:  # a gradient in a complex symbol
        return Comparison("unreadable", reason=str(error))
    found = verdict.counterexample and replace(verdict.counterexample, labels=("the key", "the answer"))
    return Comparison(_RULINGS[verdict.standing], verdict.standing, verdict.reason, found, relation)


def same(key: str, answer: str, let: str | Iterable[str] = (), seconds: float = SECONDS) -> Comparison:
    """Compares two typed expressions. `let` declares their symbols, and any other symbol is a real.

    A bad key or declaration raises `InputError`. A bad answer is a verdict.
    """
    if not (isinstance(key, str) and isinstance(answer, str)):
        raise InputError("the key and the answer are text, as they were typed")
    scope = Scope([let] if isinstance(let, str) else list(let), undeclared_are_real=True)
    expected = _read_key(scope, key)
    try:
        given = scope.read_answer(answer, expected)
    except ShapeError as error:
        return Comparison("different", Standing.REFUTED, str(error))
    except Ambiguous as error:
        found = (_compare_typed(key, expected, reading, scope, seconds) for reading in error.readings)
        return _unanimous(found, Comparison("unreadable", reason=str(error)))
    except InputError as error:
        return Comparison("unreadable", reason=str(error))
    return _compare_typed(key, expected, given, scope, seconds)


def _compare_typed(key: str, expected: Term | None, given: Term, scope: Scope, seconds: float) -> Comparison:
    if expected is None or (expected == number(0) and any(not s.shape.is_scalar for s in given.symbols)):
        try:  # a bare I or 0 takes its size from the answer
            expected = scope.read(key, given.shape)
        except ShapeError:
            return Comparison(
                "different", Standing.REFUTED, f"the key is square but the answer is {given.shape}"
            )
    return compare(expected, given, scope, seconds)


def _unanimous(comparisons: Iterator[Comparison], otherwise: Comparison) -> Comparison:
    """The verdict on which all readings of an answer agree, with the weakest of their standings."""
    agreed = next(comparisons, otherwise)
    for other in comparisons:
        if other.verdict != agreed.verdict:
            return otherwise
        agreed = other if other.standing is Standing.TESTED else agreed
    return agreed


def _read_key(scope: Scope, key: str) -> Term | None:
    try:
        return scope.read(key, place=Place("the key"))
    except Unsized:
        return None


def _text(row: dict[str, Any], name: str) -> str:
    if not isinstance(row.get(name), str):
        raise InputError(f'"{name}" must be text or a number')
    return row[name]


def _judge_row(line: str, seconds: float) -> Comparison:
    row = json.loads(line, parse_float=str, parse_int=str)  # a number keeps the digits that were typed
    if not isinstance(row, dict):
        raise InputError('a row must be an object with "key" and "answer"')
    row = {name.strip().lower(): value for name, value in row.items()}  # a lost "Let" would make all real
    let = row.get("let") or []
    if not (isinstance(let, str | list) and all(isinstance(declaration, str) for declaration in let)):
        raise InputError('"let" must be a list of declarations')
    return same(_text(row, "key"), _text(row, "answer"), let, seconds)


def _id_of(line: str, default: int) -> object:
    try:
        found = json.loads(line, parse_constant=str)["id"]
        json.dumps(found, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, LookupError, TypeError, RecursionError):
        return default
    return found


def same_batch(path: str | PathLike[str], seconds: float = SECONDS) -> Iterator[tuple[object, Comparison]]:
    """Each row's `id`, or else its line number, with its comparison. A bad row spoils only itself."""
    text = read_text(path)
    if not text.strip() or (text.lstrip()[0], text.rstrip()[-1]) == ("[", "]"):
        found = "one JSON array" if text.strip() else "nothing"
        raise InputError(f"a batch has one JSON object a line, and this file holds {found}", Place(str(path)))
    for count, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        place = Place(str(path), count)
        try:
            comparison = _judge_row(line, seconds)
        except json.JSONDecodeError as error:
            cause = f"{replace(place, column=error.colno)}: this is not JSON ({error.msg})"
            comparison = Comparison("unreadable", reason=cause)
        except InputError as error:
            comparison = Comparison("unreadable", reason=f"{place}: {error}")
        except Exception as error:  # a fault of ours in one row must not lose the others
            reason = f"{place}: judging it failed with {type(error).__name__}"
            comparison = Comparison("undecided", Standing.UNDECIDED, reason)
        yield _id_of(line, count), comparison
