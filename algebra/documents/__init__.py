"""Files of claims: `.claims` in the notation, and an instructor's own `.tex` notes.

Notes pass through `macros`, `decorations`, `pieces` and `displays`, which find the statements of each
display, and `notes` reads those under the `directives` in force. Nothing is dropped without being listed.
"""

from pathlib import Path

from ..claims import Claim
from ..errors import InputError, Place
from ..tasks import Task
from ..textfiles import read_text
from .claims_file import read_claims_file, read_tasks_file
from .entries import Unread

__all__ = ["Unread", "read_claims", "read_file", "read_tasks"]

LARGEST_FILE = 20_000_000  # bytes
NOTES = (".tex", ".ltx")
UNREAD_FORMATS = {".md": "Markdown", ".markdown": "Markdown", ".qmd": "Markdown", ".ipynb": "a notebook"}


def read_claims(text: str, file: str | None = None, tex: bool = False) -> list[Claim | Unread]:
    """Each claim, or why it could not be read, in the order of the text."""
    if tex:
        from .notes import read_notes

        return [noted.entry for noted in read_notes(plain_lines(text), file)]
    return read_claims_file(plain_lines(text), file)


def read_tasks(text: str, file: str | None = None) -> list[Task | Unread]:
    """Each block that ends with a task, or why it could not be read."""
    return read_tasks_file(plain_lines(text), file)


def read_file(path: str | Path) -> list[Claim | Unread]:
    path = Path(path)
    return read_claims(text_of(path), str(path), tex=path.suffix.lower() in NOTES)


def plain_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def text_of(path: Path) -> str:
    place = Place(str(path))
    if kind := UNREAD_FORMATS.get(path.suffix.lower()):
        raise InputError(f"this is {kind}, and only .claims files and LaTeX notes in .tex are read", place)
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise InputError(f"the file is larger than the limit of {LARGEST_FILE // 10**6} MB", place)
    return read_text(path)
