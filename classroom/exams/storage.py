"""Writes `exam.json`, and reads it back with every field checked."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from ...algebra.errors import InputError, Place
from ...algebra.textfiles import decode_text
from ...authoring.answers import Answer
from ...reports.files import write_atomically
from .decoding import Mismatch, decoder
from .record import Exam

FORMAT = "workings-exam"
VERSION = 2  # version 1 lacks each answer's `standing`, `up_to`, `in_terms_of` and `slips`


def save_exam(exam: Exam, path: Path) -> Path:
    fields = {"format": FORMAT, "version": VERSION, **asdict(exam)}
    return write_atomically(path, json.dumps(fields, ensure_ascii=False, allow_nan=False, indent=1) + "\n")


def read_exam(path: str | Path) -> Exam:
    """The exam in an `exam.json`, or in the folder that holds one. It needs no course."""
    file = Path(path) / "exam.json" if Path(path).is_dir() else Path(path)
    place = Place(str(file))
    try:
        fields = json.loads(decode_text(file.read_bytes(), file))
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not JSON: {error.msg}", Place(str(file), error.lineno, error.colno)
        ) from None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise InputError("this is not an exam.json that `workings exam` wrote", place)
    if (version := fields.pop("version", None)) not in range(1, VERSION + 1):
        raise InputError(
            f"its format is version {version}, but this release reads up to {VERSION}. Upgrade.", place
        )
    try:
        exam = decoder(Exam)(fields)
    except Mismatch as mismatch:
        raise InputError(str(mismatch), place) from None
    for fault in _faults(exam):
        raise InputError(fault, place)
    return exam


def _faults(exam: Exam) -> Iterator[str]:
    """What is wrong between fields that are each of the right type."""
    students = [student.id for student in exam.roster.students]
    yield from _repeats("the student", students)
    yield from _repeats("the question", (question.id for question in exam.questions))
    for id in sorted(exam.papers.keys() ^ set(students)):
        yield f"the student {id!r} must be in both `roster` and `papers`"
    for id, paper in (*exam.papers.items(), *exam.versions.items()):
        if len(paper.variants) != len(exam.questions):
            yield f"the paper of {id!r} needs one variant for each of {len(exam.questions)} questions"
        for question, index in zip(exam.questions, paper.variants, strict=False):
            if not 0 <= index < len(question.variants):
                yield f"the paper of {id!r} has variant {index} of {question.id}, which does not exist"
    for question in exam.questions:
        for index, variant in enumerate(question.variants):
            yield from (
                f"{question.id}, variant {index}: {fault}" for fault in _answer_faults(variant.answers)
            )


def _answer_faults(answers: tuple[Answer, ...]) -> Iterator[str]:
    names = [answer.name for answer in answers]
    yield from _repeats("the answer", names)
    for index, answer in enumerate(answers):
        yield from answer.faults()
        if answer.follows and not set(answer.follows.earlier) <= set(names[:index]):
            yield f"{answer.name} follows from an answer that does not come before it"


def _repeats(what: str, names: Iterable[str]) -> Iterator[str]:
    return (f"{what} {name!r} appears twice" for name, count in Counter(names).items() if count > 1)
