"""Tries your functions on the samples: python selfcheck.py homework.py

In a notebook: from selfcheck import check; check(globals())
"""

import json
import runpy
import sys
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np


def check(functions: dict) -> bool:
    """Prints how each function fares, and returns whether all passed."""
    samples = json.loads(Path(__file__).with_name("samples.json").read_text(encoding="utf-8"))
    passed = True
    for name, cases in samples.items():
        failures = (_failure(functions[name], case) for case in cases)
        failure = next(filter(None, failures), "") if name in functions else "it is not defined"
        success = f"passed {len(cases)} samples"
        if not any(case["parts"] for case in cases):
            success = "it runs. Many results are right, so the samples cannot tell whether yours is"
        print(f"{name}: {failure or success}")
        passed = passed and not failure
    return passed


def _failure(function: Any, case: dict) -> str:
    given = "".join(f"\n{name} = {_value(value)!r}" for name, value in case["arguments"].items())
    try:
        result = function(*(_passed(_value(value), case["arrays"]) for value in case["arguments"].values()))
    except NotImplementedError:
        return "it is not written yet"
    except Exception:
        return f"it fails on{given}\n{traceback.format_exc()}"
    if result is None:
        return "it returns nothing"
    for part in case["parts"]:
        key, expected = part["key"], np.asarray(_value(part["expected"]))
        try:
            got = result if key is None else result[key]
            got = np.asarray(got.detach() if hasattr(got, "detach") else got, dtype=complex)
        except (LookupError, TypeError, ValueError):
            return f"its result has not the form that README.md describes: {result!r}"
        if not _agrees(got, expected, part["compare"], case["tolerance"]):
            which = "" if key is None else f" for {key!r}"
            return f"it is wrong on{given}\nexpected{which}: {expected!r}\ngot: {np.real_if_close(got)!r}"
    return ""


def _passed(value: Any, arrays: str) -> Any:
    if arrays == "numpy" or not isinstance(value, np.ndarray | np.floating | float):
        return value
    return import_module({"jax": "jax.numpy"}.get(arrays, arrays)).asarray(np.array(value))


def _agrees(got: np.ndarray, expected: np.ndarray, compare: str, tolerance: float) -> bool:
    if got.shape != expected.shape and (expected.ndim > 1 or got.squeeze().shape != expected.squeeze().shape):
        return False
    got = got.reshape(expected.shape)
    if compare == "shape":
        return True
    if compare == "direction":
        got, expected = got / np.linalg.norm(got), expected / np.linalg.norm(expected)
    if compare == "columns":  # in any order and of any sign, or any other such basis
        got, expected = got @ got.T, expected @ expected.T
    signs = (1, -1) if compare in ("sign", "direction") else (1,)
    allowed = tolerance * (abs(np.nan_to_num(expected)).max(initial=0) or 1)
    return any(np.allclose(sign * got, expected, rtol=0, atol=allowed, equal_nan=True) for sign in signs)


def _value(stored: Any) -> Any:
    if isinstance(stored, dict) and "items" in stored:
        return {key: _value(part) for key, part in stored["items"].items()}
    if isinstance(stored, dict):
        real, *imaginary = map(np.array, stored["parts"])
        return np.array(real + 1j * imaginary[0] if imaginary else real, stored["dtype"])[()]
    return list(map(_value, stored)) if isinstance(stored, list) else stored


if __name__ == "__main__":
    file = sys.argv[1] if sys.argv[1:] else str(Path(__file__).with_name("homework.py"))
    if not file.endswith(".py"):
        sys.exit(__doc__)
    sys.exit(0 if check(runpy.run_path(file)) else 1)
