"""What the commands share: JSON Lines, messages and progress."""

import json
import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def emit(**fields: object) -> None:
    """One JSON line on standard output."""
    print(json.dumps(fields, ensure_ascii=False, allow_nan=False))


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def progress(items: Iterable[Item], total: int, description: str) -> Iterable[Item]:
    """The items, with a progress bar when a person is watching."""
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, total, console=Console(stderr=True), transient=True)
