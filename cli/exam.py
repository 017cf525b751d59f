"""`workings exam`: a different exam for each student, with its key."""

from argparse import ArgumentParser, Namespace

from ..algebra.errors import InputError
from ..classroom.exams.record import Layout
from ..classroom.exams.setting import MAX_STUDENTS
from ..classroom.exams.writing import Written, write_exam
from ..classroom.roster import numbered_roster
from ..reports.soundness import Unsound
from ..workers.machine import cores
from .courses import chosen_course
from .output import emit, progress, tell

_DEFAULT_WORKERS = 3  # at most, so that the default stays under 1 GB on any machine


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="+", metavar="ID", help="problems or sheets, as `workings list` shows them"
    )
    students = parser.add_mutually_exclusive_group()
    students.add_argument("--roster", metavar="FILE", help="the class, as CSV or xlsx")
    students.add_argument("--count", type=int, metavar="N", help="numbered papers for N students")
    parser.add_argument("--seed", required=True, help="any number or text; keep it from the students")
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the exam's folder")
    parser.add_argument(
        "--versions", type=int, metavar="N", help="a few labelled versions, not one a student"
    )
    parser.add_argument("--export", action="append", default=[], choices=["moodle", "qti"], help="repeatable")
    parser.add_argument("--title", default="Exam", help="printed on each paper")
    parser.add_argument("--paper", choices=["a4", "letter"], default="a4")
    parser.add_argument("--room", type=float, metavar="CM", help="space to write under each question")
    parser.add_argument("--workers", type=int, metavar="N", help="processes; by default one a core, up to 3")


def run(options: Namespace) -> int:
    try:
        written = _write(options)
    except Unsound as unsound:
        tell(f"{unsound}\n\nworkings: nothing was written.")
        return 1
    exam = written.exam
    for student in exam.roster.students if options.json else ():
        for question, variant in exam.posed(student.id):
            answers = [each.to_json() for each in variant.answers]
            emit(student=student.id, id=question.id, given=variant.given, answers=answers)
    for notice in written.notices:
        tell(notice)
    papers = f"{len(exam.papers)} in all, {len(written.newcomers)} new"
    tell(f"Wrote the exam to {options.output}. Papers: {papers}. Print print.pdf, on one side or both.")
    return 0


def _write(options: Namespace) -> Written:
    for name, limit in (("count", MAX_STUDENTS), ("versions", 26), ("workers", 61)):
        if (given := getattr(options, name)) is not None and not 1 <= given <= limit:
            raise InputError(f"--{name} is 1 to {limit}, not {given}")
    return write_exam(
        chosen_course(options),
        options.ids,
        numbered_roster(options.count) if options.count else options.roster,
        seed=options.seed,
        folder=options.output,
        versions=options.versions or 0,
        layout=Layout(options.title, options.paper, options.room),
        exports=options.export,
        workers=options.workers or min(cores(), _DEFAULT_WORKERS),
        progress=progress,
    )
