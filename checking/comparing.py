"""How far a result is from the right one. Its form is forgiven where the meaning is plain."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .contracts import Contract, Expected, supply

AGREES = "equals the derived result"
IS_REAL = "is real"


class Malformed(Exception):
    """The result has not the form that was asked for."""


def errors_of(contract: Contract, got: Any, expected: Any, values: Mapping[str, Any]) -> dict[str, float]:
    """By property. Raises Malformed."""
    imaginary: list[float] = []
    if expected is not None:
        got = conformed(got, expected, imaginary)
    if contract.errors is None:
        errors = {AGREES: distance(got, expected)}
    else:
        try:
            errors = dict(supply(contract.errors, {**values, "got": got, "expected": expected}))
        except (ValueError, TypeError, LookupError, ArithmeticError) as error:
            raise Malformed(f"returns what cannot be judged ({error})") from error
    if imaginary:
        errors[IS_REAL] = max(imaginary)
    return errors


def distance(got: Any, expected: Any) -> float:
    """The largest difference, relative to the largest expected entry. Of several parts, the worst."""
    if isinstance(expected, dict | list | tuple):
        keys = expected if isinstance(expected, dict) else range(len(expected))
        return float(np.max([distance(got[key], expected[key]) for key in keys], initial=0))
    expected = np.asarray(expected)
    if not expected.size:
        return 0.0
    return float(
        abs(np.subtract(got, expected, dtype=np.result_type(expected, float))).max()
        / (abs(expected).max() or 1)
    )


def conformed(got: Any, expected: Any, imaginary: list[float]) -> Any:
    """The result in the form of the expected one. A vector may be a row or a column, and 1×1 a number."""
    if isinstance(expected, dict):
        if not isinstance(got, dict) or not expected.keys() <= got.keys():
            raise Malformed(f"returns {_form(got)}, not {_form(expected)}")
        return {key: conformed(got[key], part, imaginary) for key, part in expected.items()}
    if isinstance(expected, list | tuple):
        got = list(got.values()) if isinstance(got, dict) else got  # a named tuple arrives as a dict
        if not (isinstance(got, list | tuple) or np.ndim(got)) or len(got) != len(expected):
            raise Malformed(f"returns {_form(got)}, not {_form(expected)}")
        return tuple(conformed(*pair, imaginary) for pair in zip(got, expected, strict=True))
    if not isinstance(got, np.ndarray | np.number):
        raise Malformed(f"returns {_form(got)}, not {_form(expected)}")
    if got.shape != (shape := np.shape(expected)):
        is_vector = len(shape) <= 1 and got.ndim <= 2 and got.size == max(got.shape, default=1)
        if got.size != np.size(expected) or not (is_vector or got.size == 1):
            raise Malformed(f"returns {_form(got)}, not {_form(expected)}")
        got = got.reshape(shape)
    if got.dtype.kind == "c" and not np.iscomplexobj(expected):
        imaginary.append(float(abs(got.imag).max(initial=0) / (np.abs(expected).max(initial=0) or 1)))
        return got.real
    return got


def as_result(value: Any) -> Any:
    """What one of the contract's own functions returned, in the form in which a user's result arrives."""
    if isinstance(value, Expected):
        return as_result(value.value)
    if isinstance(value, dict):
        return {key: as_result(part) for key, part in value.items()}
    return [as_result(part) for part in value] if isinstance(value, tuple) else np.asarray(value)


def _form(value: Any) -> str:
    if isinstance(value, dict):
        return f"a dict with keys {', '.join(map(repr, list(value)[:8]))}"
    if isinstance(value, list | tuple):
        return f"a sequence of {len(value)} parts"
    if value is None or isinstance(value, str):
        return str(value)
    return f"an array of shape {np.shape(value)}" if np.ndim(value) else "a number"
