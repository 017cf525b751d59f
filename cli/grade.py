"""workings grade"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from ..algebra.errors import InputError
from ..classroom.ledger.marks import Mark, shown
from .assignments import add_assignment_arguments, chosen_assignment
from .courses import chosen_course
from .ledger import add_ledger_arguments, tell_outcome
from .output import emit, progress, tell


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "submissions",
        metavar="FOLDER",
        nargs="?",
        help="files, notebooks, folders, or Canvas's or Moodle's zip",
    )
    add_assignment_arguments(parser)
    add_ledger_arguments(parser)
    add("--roster", metavar="CSV", help="the class, best as Canvas or Moodle exports it")
    add("--replay", metavar="STUDENT", help="run this student's code again as the last run into DIR did")
    add("--workers", metavar="N", type=int, help="workers on this machine (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--trust", action="store_true", help="run students' code with no sandbox, and with all your rights")


def run(options: Namespace) -> int:
    if options.replay:
        return _replay(options)
    if not options.submissions:
        raise InputError("name the folder or the zip of submissions")
    source = Path(options.submissions).resolve()
    if options.course and Path(options.course).resolve() == (
        source.parent if source.suffix == ".py" else source
    ):
        raise InputError("the course's files are run with no sandbox, so keep submissions in another folder")
    assignment = chosen_assignment(options)
    from ..classroom.grading.grader import grade

    if options.trust:
        tell("There is no sandbox: students' code runs with all your rights.")
    ledger = grade(
        assignment,
        options.submissions,
        options.output,
        roster=options.roster,
        title=options.title,
        confirm=options.confirm,
        trust=options.trust,
        workers=options.workers,
        scheduler=options.scheduler,
        progress=progress,
    )
    if options.json:
        _emit(ledger.marks)
    tell_outcome(ledger, options.output)
    return 0


def _replay(options: Namespace) -> int:
    from ..classroom.grading.grader import replay

    marks, differences = replay(
        chosen_course(options),
        options.output,
        options.replay,
        submissions=options.submissions,
        trust=options.trust,
    )
    if options.json:
        _emit(marks)
    else:
        for mark in marks:
            points = "for review" if mark.points is None else f"{shown(mark.points)} of {shown(mark.out_of)}"
            print(f"{mark.id}: {mark.verdict}, {points}\n{mark.comment}\n{mark.detail}\n")
    tell(
        f"Unlike the recorded run: {'; '.join(differences)}."
        if differences
        else "The same as the recorded run."
    )
    return 1 if differences else 0


def _emit(marks: Iterable[Mark]) -> None:
    for mark in marks:
        emit(
            student=mark.student,
            contract=mark.id,
            verdict=mark.verdict,
            points=mark.points,
            out_of=mark.out_of,
            mistake=mark.mistake or None,
            message=mark.detail,
            note=mark.note or None,
            held=mark.held,
        )
