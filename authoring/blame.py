"""Reports a fault in an author's code at the author's own line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from ..algebra.errors import InputError, Place


class Degenerate(InputError):
    """These values make no fair question, so no student gets them."""


@contextmanager
def blaming(file: str) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        raise InputError(error.msg, Place(error.filename, error.lineno, error.offset)) from error
    except Exception as error:
        if isinstance(error, InputError) and error.place.file:
            raise
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        cause = error.cause if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        if isinstance(error, AttributeError) and hasattr(error.obj, "cache_info"):  # as `derivation` wraps it
            cause = f"call it, with brackets: {getattr(error.obj, '__name__', '')}()"
        kind = Degenerate if isinstance(error, Degenerate) else InputError
        raise kind(cause, Place(file, lines[-1] if lines else None)) from error
