"""workings kit"""

from argparse import ArgumentParser, Namespace

from .assignments import add_assignment_arguments, chosen_assignment
from .output import emit, tell


def add_arguments(parser: ArgumentParser) -> None:
    add_assignment_arguments(parser)
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder to give to students")


def run(options: Namespace) -> int:
    from ..classroom.grading.kits import write_kit

    for path in write_kit(chosen_assignment(options), options.output):
        if options.json:
            emit(path=str(path))
        else:
            tell(f"Wrote {path}")
    return 0
