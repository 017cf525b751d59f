"""Keeps two runs from writing to one folder at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..algebra.errors import InputError, Place

_LOCK = ".workings.lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lets go of the lock when its holder dies. A folder that was made in vain is removed."""
    from filelock import FileLock, Timeout

    made = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    if not made and not folder.is_dir():
        raise InputError("the output needs a folder, but this is a file", Place(str(folder)))
    lock = FileLock(folder / _LOCK, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        cause = "another run is writing to this folder. Wait until it ends, or choose another folder."
        raise InputError(cause, Place(str(folder))) from None
    except OSError as error:
        raise InputError(f"cannot write to this folder: {error.strerror}", Place(str(folder))) from None
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / _LOCK).unlink()
        lock.release()
        with suppress(OSError):
            for each in made:
                each.rmdir()
