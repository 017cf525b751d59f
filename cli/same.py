"""`workings same KEY ANSWER` and `workings same --batch FILE.jsonl`"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from ..algebra.errors import InputError
from ..proof.answers import same, same_batch
from ..proof.multiples import UP_TO
from .output import emit

_STATUSES = {"same": 0, "different": 1, "undecided": 1, "unreadable": 2}
_NO_OPTION = re.compile(r" |-(?!-$|-[a-z]{2})")


def shield(arguments: Sequence[str]) -> Sequence[str]:
    """An expression may start with a minus, even -h. Behind a space, argparse takes it for no option."""
    if list(arguments) == ["same", "-h"]:
        return arguments
    return [f" {each}" if _NO_OPTION.match(each) else each for each in arguments]


def _unshield(argument: str) -> str:
    return argument.removeprefix(" ")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", nargs="?", type=_unshield, help="the right answer")
    parser.add_argument(
        "answer", metavar="ANSWER", nargs="?", type=_unshield, help="the answer as it was typed"
    )
    parser.add_argument(
        "--let",
        metavar="DECL",
        action="append",
        default=[],
        help="a declaration, such as 'v: vector(n) unit'",
    )
    parser.add_argument(
        "--up-to", choices=UP_TO, help="also accept the key's negative, or any nonzero multiple"
    )
    parser.add_argument(
        "--in-terms-of", metavar="NAMES", default="", help="the only names allowed, as 'P, L, U'"
    )
    parser.add_argument("--batch", metavar="FILE.jsonl", type=Path, help="rows of id, let, key and answer")


def run(options: argparse.Namespace) -> int:
    if options.batch and options.key is None and not (options.let or options.up_to or options.in_terms_of):
        for name, comparison in same_batch(options.batch):
            if options.json:
                emit(id=name, **comparison.to_json())
            else:
                print(f"{name}: {comparison}")
        return 0
    if options.batch or options.key is None or options.answer is None:
        raise InputError(
            "give either KEY and ANSWER, or --batch FILE.jsonl whose rows have their own `let` and `up_to`"
        )
    comparison = same(
        options.key, options.answer, options.let, up_to=options.up_to, in_terms_of=options.in_terms_of
    )
    if options.json:
        emit(**comparison.to_json())
    else:
        print(comparison)
    return _STATUSES[comparison.verdict]
