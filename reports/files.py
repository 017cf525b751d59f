"""Writes outputs so that a reader never sees half a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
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
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> Path:
    with drafting(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
