"""The kit that students get: stubs, conventions and sample checks. It holds numbers, and no method."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...algebra.errors import InputError, Place
from ...checking.cases import Case
from ...checking.checks import battery_for
from ...checking.comparing import as_result
from ...checking.contracts import Contract
from ...checking.faults import fault_in_value
from ...checking.running.calls import Outcome
from ...checking.styles import Style
from ...reports.files import write_atomically
from ...reports.latex import render, resource
from .assignments import Assignment, support_files
from .questions import EXCUSED, TRAITS

SAMPLES = 4
STUB = "homework.py"
LEAST_TOLERANCE = 1e-6


def write_kit(assignment: Assignment, folder: str | Path) -> list[Path]:
    """Students need only NumPy to use it. Its samples are not among the inputs that are graded."""
    folder = Path(folder)
    contracts = [assignment.course.contracts[question.contract] for question in assignment.questions]
    pairs = list(zip(assignment.questions, contracts, strict=True))
    samples = {contract.function: _samples(contract, assignment.seed + 1) for contract in contracts}
    stub = render("kit/homework.py.jinja", contracts=contracts)
    if (folder / STUB).exists() and b"NotImplementedError" not in (folder / STUB).read_bytes():
        raise InputError("this holds somebody's work. Choose another folder.", Place(str(folder / STUB)))
    files: dict[str, str | bytes] = {
        name: path.read_bytes() for name, path in support_files(assignment.support).items()
    }
    files |= {
        STUB: stub,
        "README.md": render(
            "kit/README.md.jinja", pairs=pairs, traits=TRAITS, excused=EXCUSED, limits=assignment
        ),
        "selfcheck.py": resource("kit/selfcheck.py"),
        "samples.json": json.dumps(samples) + "\n",
    }
    return [write_atomically(folder / name, content) for name, content in files.items()]


def _samples(contract: Contract, seed: int) -> list[dict[str, Any]]:
    """Small and well-conditioned, and generic so that there are no ties."""
    cases = [
        case
        for case in battery_for(contract, seed).cases
        if case.style == Style(case.style.size, "real") and not case.is_hard and not case.law
    ]
    by_size = {case.style.size: case for case in cases if case.style.size < 8}
    return [
        {
            "arguments": {name: _plain(value) for name, value in case.call.arguments.items()},
            "parts": [
                {"key": key, "expected": _plain(part), "compare": _comparison(contract, case, key, part)}
                for key, part in _parts(case.expected)
            ],
            "tolerance": max(case.tolerance, LEAST_TOLERANCE),
        }
        for case in list(by_size.values())[:SAMPLES]
    ]


def _parts(expected: Any) -> Iterator[tuple[str | int | None, Any]]:
    if isinstance(expected, dict):
        yield from expected.items()
    elif isinstance(expected, tuple | list):
        yield from enumerate(expected)
    elif expected is not None:
        yield None, expected


def _comparison(contract: Contract, case: Case, key: str | int | None, part: Any) -> str:
    """Asks the contract what freedom this part has, so that no right answer fails a sample."""

    def accepts(other: np.ndarray) -> bool:
        whole = as_result(case.expected)
        if key is not None:
            whole[key] = other
        return fault_in_value(contract, case, Outcome(other if key is None else whole)) is None

    part = np.asarray(part)
    if not contract.errors or part.dtype.kind != "f" or not part.any():
        return "entries"
    if accepts(2 * part):
        return "direction" if accepts(-part) else "shape"
    if part.ndim == 2 and accepts(np.column_stack([-part[:, 0], part[:, 1:]])):
        return "columns"
    return "sign" if accepts(-part) else "entries"


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        parts = [value.real, value.imag] if value.dtype.kind == "c" else [value]
        return {"dtype": value.dtype.name, "parts": [part.tolist() for part in parts]}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
