"""Writes an exam's folder. A rerun adds what is missing, and leaves alone what is there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...algebra.errors import InputError, Place
from ...authoring.courses import Course
from ...reports.files import write_atomically
from ...reports.pdf import to_pdf
from ...reports.workers import Progress, Workers
from ..roster import Roster, Student, file_stems, read_roster
from ..tables import read_table, write_table
from .exports import EXPORTS, export
from .printing import Printout, join_for_printing, markers_table, typeset, unprintable
from .record import Exam, Layout
from .setting import ExamDiffers, Setting, set_exam
from .storage import read_exam, save_exam

ANSWER_COLUMNS = ("student", "id", "name", "answer", "student name")


@dataclass(frozen=True)
class Written:
    exam: Exam
    newcomers: list[str]  # the ids of the students whom this run added
    notices: list[str]


def write_exam(
    course: Course,
    ids: Sequence[str],
    roster: Roster | str | Path | None = None,
    *,
    seed: str | int,
    folder: str | Path,
    versions: int = 0,
    layout: Layout | None = None,
    exports: Sequence[str] = (),
    workers: int = 1,
    progress: Progress | None = None,
) -> Written:
    """Papers, keys, the print shop's file, a blank answer table and `exam.json` for these problems.

    `exports` may name "moodle" and "qti". With `workers` above 1, a script needs its `__main__` guard.
    """
    folder = Path(folder)
    if unknown := set(exports) - EXPORTS.keys():
        raise InputError(f"the exports are {' and '.join(EXPORTS)}, not {min(unknown)!r}")
    roster = read_roster(roster) if isinstance(roster, str | Path) else roster
    earlier = _earlier_exam(folder)
    with Workers(workers, progress) as crew:
        try:
            setting = set_exam(
                course,
                ids,
                roster,
                seed=seed,
                versions=versions,
                layout=layout,
                earlier=earlier,
                workers=crew,
            )
        except ExamDiffers as difference:
            cause = f"this folder holds another exam: {difference.cause}. Choose another folder."
            raise ExamDiffers(cause, Place(str(folder))) from None
        exam = setting.exam
        known = {student.id: student.name for student in earlier.roster.students} if earlier else {}
        printouts = sorted(_printouts(setting), key=lambda each: each.is_key)  # like pages share layout work
        for printout in printouts:
            if printout.student and known.get(printout.student.id) != printout.student.name:
                for stale in printout.paths(folder):
                    stale.unlink(missing_ok=True)
        save_exam(exam, folder / "exam.json")  # first, so that a run that is cut short can be resumed
        missing = [each for each in printouts if not all(map(Path.exists, each.paths(folder)))]
        crew.map(partial(typeset, folder), missing, "Typesetting")

    papers = [each for each in printouts if not each.is_key]
    handed_out = [each for each in papers if each.student] or papers
    join_for_printing((each.paths(folder)[0] for each in handed_out), folder / "print.pdf")
    if exam.versions:
        write_atomically(folder / "versions.pdf", to_pdf(markers_table(exam)))
    notices = [*setting.notices, *unprintable(exam.roster.students), *_write_blank_answers(exam, folder)]
    notices += export(setting, exports, folder)
    return Written(exam, [student.id for student in exam.roster.students if student.id not in known], notices)


def _earlier_exam(folder: Path) -> Exam | None:
    if (folder / "exam.json").exists():
        return read_exam(folder)
    if folder.is_file():
        raise InputError("this is a file, but an exam needs a folder", Place(str(folder)))
    for name in ("papers/*", "keys/*", "copies/*", "latex/papers/*", "print.pdf", "versions.pdf"):
        for path in folder.glob(name):
            raise ExamDiffers(
                "this is in the way, with no exam.json. Choose another folder.", Place(str(path))
            )
    return None


def _printouts(setting: Setting) -> Iterator[Printout]:
    """A paper and a key for each version or else each student. With both, each student has a named copy."""
    exam = setting.exam
    for label, paper in exam.versions.items():
        yield from (Printout.of(setting, f"{kind}/{label}", paper, None) for kind in ("papers", "keys"))
    stems = file_stems(student.id for student in exam.roster.students)
    for student in exam.roster.students:
        paper = exam.papers[student.id]
        if student != Student(paper.version or ""):  # without a roster, the versions stand in for students
            for kind in ("copies",) if exam.versions else ("papers", "keys"):
                yield Printout.of(setting, f"{kind}/{stems[student.id]}", paper, student)


def _write_blank_answers(exam: Exam, folder: Path) -> Iterator[str]:
    """Each student is in one table. One that has been touched is kept, and newcomers get another."""
    listed: set[str] = set()
    number, path = 1, folder / "answers.xlsx"
    while (kept := _students_if_touched(path)) is not None:
        listed |= kept
        number += 1
        path = folder / f"answers-{number}.xlsx"
    rows = [
        (student.id, question.id, answer.name, None, student.name)
        for student in exam.roster.students
        if student.id not in listed
        for question, variant in exam.posed(student.id)
        for answer in variant.answers
    ]
    if rows or number == 1:
        write_table(path, ANSWER_COLUMNS, rows)
    if rows and number > 1:
        yield f"answers.xlsx has been filled in, so the newcomers' rows are in {path.name}."


def _students_if_touched(path: Path) -> set[str] | None:
    try:
        table = read_table(path, ANSWER_COLUMNS)
    except FileNotFoundError:
        return None
    except InputError:
        return set()
    student, answer = table.column("student"), table.column("answer")
    is_blank = table.header.cells == ANSWER_COLUMNS and not any(row[answer] for row in table.rows)
    return None if is_blank else {row[student] for row in table.rows}
