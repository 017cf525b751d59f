"""Files of claims in the notation. Nothing is dropped without being listed."""

from pathlib import Path

from ..claims import Claim
from ..errors import InputError, Place
from ..tasks import Task
from ..textfiles import read_text
from .claims_file import read_claims_file, read_tasks_file
from .entries import Unread

__all__ = ["Unread", "read_claims", "read_file", "read_tasks"]

LARGEST_FILE = 20_000_000  # bytes


def read_claims(text: str, file: str | None = None) -> list[Claim | Unread]:
    """Each claim, or why it could not be read, in the order of the text."""
    return read_claims_file(plain_lines(text), file)


def read_tasks(text: str, file: str | None = None) -> list[Task | Unread]:
    """Each block that ends with a task, or why it could not be read."""
    return read_tasks_file(plain_lines(text), file)


def read_file(path: str | Path) -> list[Claim | Unread]:
    return read_claims(text_of(Path(path)), str(path))


def plain_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def text_of(path: Path, limit: int = LARGEST_FILE) -> str:
    if path.is_file() and path.stat().st_size > limit:
        raise InputError(f"the file is larger than the limit of {limit // 10**6} MB", Place(str(path)))
    return read_text(path)
