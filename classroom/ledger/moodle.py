"""What Moodle takes back: its grading worksheet filled in, and a zip of feedback pages."""

import io
import logging
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from urllib.parse import unquote

from ...algebra.errors import InputError
from ...reports.folders import some_of
from ..roster import MOODLE_FOLDER, Student, portable_name
from ..tables import Cell, read_table
from ..worksheets import PARTICIPANT, Worksheet, number_in
from .marks import Ledger, Mark, shown, total
from .pages import feedback_page

_OUR_COMMENT = re.compile(r"Your marks:.*Total: (?:[\d.]+ of [\d.]+|not settled yet)\.(?:<br\W*>|\s)*", re.S)
_log = logging.getLogger("workings")


def filled_worksheet(ledger: Ledger, sheet: Worksheet, earlier: Path) -> tuple[list[str], list[list[Cell]]]:
    """Moodle silently skips a row that is dated before its own record of that student.

    So a row is dated by the run that last changed it, which `earlier` remembers. A correction then arrives,
    while a row that is uploaded again does not undo what was changed in Moodle meanwhile.
    """
    header = [sheet.identifier, sheet.name, sheet.grade, sheet.maximum, sheet.graded_at, sheet.comments]
    header = [heading for heading in header if heading]
    before, now = _earlier_rows(earlier, sheet), datetime.now(UTC).isoformat(timespec="seconds")
    rows: list[list[Cell]] = []
    corrected, contested = [], []
    for student in ledger.roster.students:
        marks, cells = ledger.by_student[student.id], student.identity
        grade = None if sheet.scale else _scaled(marks, cells.get(sheet.maximum))
        comment = _comment(marks, cells.get(sheet.comments, "")) if sheet.comments else ""
        old_grade, old_comment, date = before.get(cells.get(sheet.identifier, ""), (None, "", ""))
        if old_grade is not None and old_grade != grade:
            corrected.append(student)
        if grade is not None and number_in(cells.get(sheet.grade, "")) not in (None, old_grade, grade):
            contested.append(student)
        if not date or (old_grade, _ours(old_comment)) != (grade, _ours(comment)):
            date = now
        filled = cells | {sheet.grade: grade, sheet.comments: comment, sheet.graded_at: date}
        rows.append([filled.get(heading) for heading in header])
    _warn(ledger.roster.students, sheet, corrected, contested)
    return header, rows


def feedback_zip(ledger: Ledger) -> bytes | None:
    """Moodle gives a folder's page to every member of a group, so it may hold nothing of one alone."""
    folders: dict[str, list[Student]] = {}
    for student in ledger.roster.students:
        has_news = any(mark.points is not None for mark in ledger.by_student[student.id])
        if (folder := _folder(student, ledger.roster.worksheet)) and has_news:
            folders.setdefault(folder, []).append(student)
    if not folders:
        return None
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for folder, members in folders.items():
            name = unquote(folder.rsplit("_", 3)[0])
            pages = {feedback_page(ledger.title, name, None, ledger.by_student[it.id]) for it in members}
            if len(pages) == 1:
                entry = zipfile.ZipInfo(f"{folder}/feedback.html")
                archive.writestr(entry, pages.pop(), zipfile.ZIP_DEFLATED)
            else:
                _log.warning("The members of %s differ in their feedback, so it is not in the zip.", name)
    return buffer.getvalue()


def _folder(student: Student, sheet: Worksheet | None) -> str:
    """The download's. Else the worksheet's number serves, unless Moodle could take it for a group's."""
    if (folder := student.identity.get(MOODLE_FOLDER, "")) or not sheet or sheet.groups:
        return folder
    if not (found := PARTICIPANT.fullmatch(student.identity.get(sheet.identifier, ""))):
        return ""
    name = " ".join(re.sub(r"[_/\\]", " ", student.name or found["word"]).split())
    return f"{portable_name(name)}_{found['number']}_assignsubmission_file"


def _scaled(marks: Sequence[Mark], maximum: str | None) -> float | None:
    points, out_of, most = total(marks), sum(mark.out_of for mark in marks), number_in(maximum or "")
    if points is None or most is None:
        return shown(points)
    return shown(min(points / out_of, 1) * most) if out_of else None


def _comment(marks: Sequence[Mark], present: str) -> str:
    """HTML, as Moodle shows it. What a teacher wrote there stays, below ours."""
    if not marks:
        return present
    lines = ["Your marks:"]
    for mark in marks:
        points = "awaits a marker" if mark.points is None else f"{shown(mark.points)} of {shown(mark.out_of)}"
        mistake = f"The mistake: {mark.mistake}." if mark.mistake not in mark.comment else ""
        points += " from the earlier marking" * mark.held
        lines += f"{mark.label}: {points}. {mark.comment} {mistake}".strip().splitlines()
    points, out_of = shown(total(marks)), shown(sum(mark.out_of for mark in marks))
    lines.append("Total: not settled yet." if points is None else f"Total: {points} of {out_of}.")
    theirs = _OUR_COMMENT.sub("", present).strip()
    return "<br>\n".join(filter(None, (*map(escape, lines), theirs)))


def _ours(comment: str) -> Sequence[str]:
    return " ".join(_OUR_COMMENT.findall(comment)).replace("<br>", " ").split()


def _earlier_rows(path: Path, sheet: Worksheet) -> dict[str, tuple[float | None, str, str]]:
    """Each participant's grade, comment and date in the worksheet that the last run wrote."""
    headings = (sheet.identifier, sheet.grade, sheet.comments or "-", sheet.graded_at)
    with suppress(InputError, FileNotFoundError):
        table = read_table(path, [sheet.identifier, sheet.grade])
        who, grade, comment, date = map(table.column, headings)
        return {row[who]: (number_in(row[grade]), row[comment], row[date].strip("-")) for row in table.rows}
    return {}


def _warn(
    students: Sequence[Student], sheet: Worksheet, corrected: list[Student], contested: list[Student]
) -> None:
    def listed(some: list[Student]) -> str:
        return some_of([it.name or it.id for it in some])

    answers = Counter(student.identity.get(sheet.changeable) for student in students)
    yes = "Yes" if {"Yes", "No"} & set(answers) else answers.most_common(1)[0][0]
    if locked := [it for it in students if it.identity.get(sheet.changeable) != yes]:
        _log.warning("Moodle skips a grade that is locked or overridden. See to: %s.", listed(locked))
    if corrected:
        _log.warning("Upload the worksheet again, for the new grades of: %s.", listed(corrected))
    if contested:
        _log.warning("Moodle has other grades for: %s. Check its preview of the upload.", listed(contested))
    if sheet.scale:
        _log.warning("The assignment is graded on a scale, so the worksheet has comments but no grades.")
    elif not sheet.maximum:
        _log.warning("The worksheet has no maximum grade, so its grades are the points, not scaled.")
