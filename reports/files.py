"""Writes outputs so that a reader never sees half a file."""

import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import get_ident


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A file to write to, which takes the place of `path` once all has gone well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{get_ident()}.part")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # the user knows nothing of the draft
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def as_disks_compare(name: str) -> str:
    """Names that agree in this form are one file on macOS or Windows."""
    return unicodedata.normalize("NFD", name).upper().casefold()


def write_atomically(path: Path, content: str | bytes) -> Path:
    with drafting(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
