"""workings gradescope"""

from argparse import ArgumentParser, Namespace

from ..classroom.grading.gradescope import MINUTES, VISIBILITIES, write_autograder
from .assignments import add_assignment_arguments, chosen_assignment
from .output import emit, tell


def add_arguments(parser: ArgumentParser) -> None:
    add_assignment_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="ZIP", default="autograder.zip", help="default: autograder.zip")
    add("--visibility", choices=VISIBILITIES, default="visible", help="when students see their results")
    add("--minutes", type=float, default=MINUTES, help=f"the limit set on Gradescope (default: {MINUTES})")
    add(
        "--library", metavar="NAME", action="append", default=[], help="install this for students; repeatable"
    )


def run(options: Namespace) -> int:
    assignment = chosen_assignment(options)
    path = write_autograder(
        assignment,
        options.output,
        visibility=options.visibility,
        libraries=options.library,
        minutes=options.minutes,
    )
    if options.json:
        emit(path=str(path))
    else:
        tell(f"Wrote {path}. Upload it under Configure Autograder, and keep it from students.")
    return 0
