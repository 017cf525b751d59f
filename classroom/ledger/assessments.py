"""Tells one assessment from another, so that none inherits the hand marks of the one before."""

import html
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from ...algebra.errors import InputError, Place
from ...reports.folders import some_of
from ..tables import read_table
from .changes import read_standing
from .lists import MARKS
from .marks import Assessment, Mark
from .pages import CLASS_PAGE


def require_same(assessment: Assessment, folder: Path) -> None:
    """An exam is known by its seed and questions. An assignment may gain and lose contracts."""
    if not (standing := read_standing(folder)) or not (
        earlier := standing.assessment or _told(standing.marks)
    ):
        return
    listed = some_of(list(earlier.ids))
    if earlier.kind != assessment.kind:
        _refuse(f"an {earlier.kind}, on {listed}", folder)
    then, now = set(earlier.ids), set(assessment.ids)
    if then != now if earlier.kind == "exam" else then.isdisjoint(now):
        _refuse(f"another {earlier.kind}, on {listed}", folder)
    if earlier.seed not in ("", assessment.seed):
        _refuse("another exam, with the same questions but another seed", folder)


def require_same_sitting(folder: Path, marks: Sequence[Mark], own_title: str, title: str | None) -> None:
    """An older release stored no seed, so there a resit shows only by its answers or its title."""
    standing = read_standing(folder)
    if not standing or standing.assessment or (earlier := _title(folder)) in (None, title):
        return
    advice = f'If it is this exam after all, run once with --title "{earlier}"'
    if _mostly_differ(folder, marks):
        _refuse("an exam with other answers", folder, advice)
    if not title and earlier != own_title:
        _refuse(f"{earlier!r}, not {own_title!r}", folder, advice)


def _told(keys: Iterable[tuple[str, str, str]]) -> Assessment | None:
    """What an older ledger's marks tell. Only an exam's have names."""
    names = {id: name for _, id, name in keys}
    return Assessment("exam" if any(names.values()) else "assignment", tuple(names)) if names else None


def _title(folder: Path) -> str | None:
    page = folder / CLASS_PAGE
    found = page.is_file() and re.search(rb"<title>(.*?)</title>", page.read_bytes(), re.DOTALL)
    return html.unescape(found[1].decode(errors="replace")) if found else None


def _mostly_differ(folder: Path, marks: Sequence[Mark]) -> bool:
    headings = ("student", "id", "name", "answer")
    with suppress(InputError, FileNotFoundError):
        table = read_table(folder / MARKS, headings)
        student, id, name, answer = map(table.require, headings)
        earlier = {(row[student], row[id], row[name]): row[answer] for row in table.rows}
        same = [earlier[it.key] == it.answer for it in marks if it.answer and earlier.get(it.key)]
        return 2 * sum(same) < len(same)
    return False


def _refuse(held: str, folder: Path, advice: str = "") -> NoReturn:
    cause = f"this folder holds the marks of {held}. Choose another folder. {advice}"
    raise InputError(cause.strip(), Place(str(folder)))
