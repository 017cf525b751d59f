"""The `workings` command. Each subcommand is a module with `add_arguments(parser)` and `run(options)`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from ..algebra.errors import InputError

COMMANDS = {
    "list": "list a course's problems or contracts",
    "key": "write answer keys in which every step is checked",
    "prove": "prove or refute the claims in a .claims or .tex file",
    "same": "judge a typed answer against a key",
    "check": "check a function against a contract or a formula",
    "exam": "write a different exam for each student, with its key",
    "mark": "mark a table of typed answers",
    "grade": "grade a class's code in a sandbox",
    "kit": "export the stubs and sample checks that students get",
    "gradescope": "build a Gradescope autograder",
    "new": "start a course of your own",
}


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command's module is imported, so that each starts quickly."""
    parser = argparse.ArgumentParser(
        prog="workings", description="Checked derivations, answer keys, exams and code checks."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f".{name}", __package__)
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print JSON Lines on standard output")
            command.add_argument("--course", metavar="PATH", help="use your own course, a folder or a file")
            command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # pyright: ignore[reportAttributeAccessIssue]
    options = build_parser(arguments[0] if arguments else None).parse_args(arguments)
    try:
        return options.run(options)
    except InputError as error:
        print(f"workings: {error}", file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"workings: {place}{error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2
