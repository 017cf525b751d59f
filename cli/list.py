"""`workings list`"""

from argparse import ArgumentParser, Namespace

from ..reports.catalogue import list_contracts, list_problems
from .courses import chosen_course
from .output import emit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("what", nargs="?", choices=["problems", "contracts"], default="problems")


def run(options: Namespace) -> int:
    lister = list_contracts if options.what == "contracts" else list_problems
    rows = lister(chosen_course(options))
    if options.json:
        for row in rows:
            emit(**row)
        return 0
    lines = [
        (row["name"], row["signature"])
        if options.what == "contracts"
        else (row["id"], f"{row['title']}{' (has variants)' if row['variants'] else ''}")
        for row in rows
    ]
    width = max((len(str(name)) for name, _ in lines), default=0)
    for name, description in lines:
        print(f"{name:{width}}  {description}")
    return 0
