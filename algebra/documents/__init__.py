"""Files of claims: `.claims` in the notation, and an instructor's own `.tex` notes."""

from pathlib import Path

from ..claims import Claim
from ..errors import InputError, Place
from .claims_file import read_claims_file
from .unread import Unread

__all__ = ["Unread", "read_claims", "read_file"]

LARGEST_FILE = 20_000_000  # bytes


def read_claims(text: str, file: str | None = None, tex: bool = False) -> list[Claim | Unread]:
    """Each claim, or why it could not be read, in the order of the text."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if tex:
        from .notes import read_notes

        return read_notes(text, file)
    return read_claims_file(text, file)


def read_file(path: str | Path) -> list[Claim | Unread]:
    path = Path(path)
    place = Place(str(path))
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"the file is larger than the limit of {LARGEST_FILE // 10**6} MB", place)
        text = path.read_text(encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", place) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text: save the file as UTF-8", Place(str(path), line)) from None
    return read_claims(text, str(path), tex=path.suffix.lower() in (".tex", ".ltx"))
