"""Markers' points and overrides: tables in the folder `markers`, which we read and never rewrite."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ...algebra.errors import InputError, Place
from ..roster import Roster
from ..tables import Table, became_date, read_table, write_table
from .marks import Key, Mark, Query

FOLDER = "markers"
REVIEW, BY_HAND = "review.csv", "by-hand.csv"
COLUMNS = ("student", "id", "name", "points", "reason", "comment")


class Entry(NamedTuple):
    student: str
    id: str
    name: str
    points: float
    reason: str  # for staff
    comment: str  # for the student
    marker: str
    place: Place


def read_entries(folder: Path) -> list[Entry]:
    """Points typed straight into one of our lists are first moved to safety, since we rewrite the lists."""
    home = folder / FOLDER
    for listed in (folder / REVIEW, folder / BY_HAND):
        if listed.exists() and any(_entries(listed)):
            homes = (home / f"{listed.stem}-{number}.csv" for number in count(1))
            home.mkdir(exist_ok=True)
            listed.rename(next(path for path in homes if not path.exists()))
    if not home.exists():
        write_table(home / "overrides.csv", COLUMNS, [])
    files = [path for path in sorted(home.rglob("*")) if path.is_file() and not _is_clutter(path)]
    for path in files:
        if path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
            raise InputError(
                "a marker's table is CSV or xlsx. Save it so, or move it away.", Place(str(path))
            )
    return [entry for path in files for entry in _entries(path)]


def apply_entries(
    marks: Sequence[Mark], entries: Sequence[Entry], roster: Roster
) -> tuple[list[Mark], list[Query]]:
    """The marks with markers' points in place, and the entries that fit no mark."""
    keys = {mark.key for mark in marks}
    loosely: dict[Key, list[Key]] = {}
    for student, id, name in keys:
        loosely.setdefault((student, id.casefold(), name.casefold()), []).append((student, id, name))
    by_key: dict[Key, list[Entry]] = {}
    queries = []
    for entry in entries:
        students = roster.find(entry.student)
        key = (students[0].id if len(students) == 1 else entry.student, entry.id, entry.name)
        found = (
            [key] if key in keys else loosely.get((key[0], entry.id.casefold(), entry.name.casefold()), [])
        )
        if len(found) == 1:
            by_key.setdefault(found[0], []).append(entry)
        else:
            lacking = "question" if len(students) == 1 else "student"
            queries.append(Query(f"{_where(entry)}: these points fit no single {lacking}", *entry[:3]))
    return [_settled(mark, by_key[mark.key]) if mark.key in by_key else mark for mark in marks], queries


def read_points(text: str, place: Place) -> float:
    if re.fullmatch(r"[1-9]\d*,\d{3}", text):
        raise InputError(f"{text!r} could be a decimal or thousands. Write it with a point, or none.", place)
    if not re.fullmatch(r"\+?(\d{1,9}([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?", text):
        hint = " A spreadsheet has made a date of it." if became_date(text) else ""
        raise InputError(f"points are a number from 0 up, such as 1.5, not {text!r}.{hint}", place)
    return float(text.replace(",", "."))


def _settled(mark: Mark, entries: list[Entry]) -> Mark:
    for entry in entries:
        if entry.points > mark.out_of + 0.005 and mark.out_of:  # a dropped question keeps its old entries
            raise InputError(f"{mark.label} is out of {mark.out_of:g}, not {entry.points:g}", entry.place)
    if len({entry.points for entry in entries}) > 1:
        sides = "; ".join(f"{entry.points:g} in {_where(entry)}" for entry in entries)
        return replace(mark, points=None, by_hand=False, note=f"markers disagree: {sides}")
    points = min(entries[0].points, mark.out_of)
    reasons = _joined([entry.reason for entry in entries])
    if mark.points not in (None, points) and not reasons:
        cause = f"this overrides {mark.points:g} for {mark.label}, so it needs a reason"
        raise InputError(cause, entries[0].place)
    comment = _joined([mark.comment, *(entry.comment for entry in entries)], "\n")
    marker = _joined([entry.marker for entry in entries])
    return replace(mark, points=points, comment=comment, note=reasons, marker=marker)


def _entries(path: Path) -> Iterator[Entry]:
    table = read_table(path, COLUMNS)
    student, points = table.require("student", "student id"), table.require("points")
    id = table.require("id", "question", "problem", "contract")
    name, reason, comment, marker = map(table.column, ("name", "reason", "comment", "marker"))
    for row in table.rows:
        if row[points] and not _repeats_header(table, row.cells):
            place = table.place(row, points)
            cells = row[student], row[id], row[name], read_points(row[points], place), row[reason]
            yield Entry(*cells, row[comment], row[marker] or path.stem, place)


def _repeats_header(table: Table, cells: tuple[str, ...]) -> bool:
    """As it does where two markers' files were joined."""
    return cells == table.header.cells


def _is_clutter(path: Path) -> bool:
    return path.name.startswith((".", "~$")) or path.name.lower() in ("thumbs.db", "desktop.ini")


def _where(entry: Entry) -> str:
    return f"{Path(entry.place.file or '').name}, line {entry.place.line}"


def _joined(texts: list[str], between: str = "; ") -> str:
    return between.join(dict.fromkeys(filter(None, texts)))
