"""`workings new`"""

from argparse import ArgumentParser, Namespace

from ..reports.starter import new_course
from .output import emit, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where to write the course")


def run(options: Namespace) -> int:
    for path in new_course(options.folder):
        if options.json:
            emit(path=str(path))
        else:
            print(path)
    tell(f"Next: workings key --course {options.folder}")
    return 0
