"""Reads a table of digits: a row for each image, with its label and its pixels."""

import csv
import re
from math import isfinite, nan
from pathlib import Path

import numpy as np

from ...algebra.errors import InputError, Place
from ...algebra.textfiles import read_text

LABEL_HEADINGS = ("label", "labels", "y", "class", "digit", "target")


def read_table(file: Path) -> dict[str, np.ndarray]:
    """The pixels `x` and labels `y`. Rows above the first row of numbers are titles or headings."""
    text = read_text(file)
    separator = max(";\t,", key=lambda mark: text.count(mark) * (1 if mark == "," else 2))
    headings: list[str] = []
    rows: list[np.ndarray] = []
    for line, written in enumerate(text.splitlines(), 1):
        cells = [cell.strip() for cell in next(csv.reader([written], delimiter=separator), [])]
        while cells and not cells[-1]:
            cells.pop()
        if not cells:
            continue
        if not rows and (len(cells) < 3 or _is_heading(cells)):
            headings = [cell.lower() for cell in cells]
            continue
        if rows and len(cells) != len(rows[0]):
            cause = f"this row has {len(cells)} values, but the first has {len(rows[0])}"
            raise InputError(cause, Place(str(file), line))
        rows.append(_numbers(cells, file, line))
    if not rows:
        raise InputError(
            "found no rows of numbers, separated by commas, semicolons or tabs", Place(str(file))
        )
    table = np.array(rows)
    column = _label_column(table, headings, file)
    return {"x": np.delete(table, column, axis=1), "y": table[:, column]}


def _is_heading(cells: list[str]) -> bool:
    words = sum(not re.fullmatch(r"[-+\d.,eE]+", cell) for cell in cells)
    return 2 * words > len(cells) or any(cell.lower() in LABEL_HEADINGS for cell in cells)


def _numbers(cells: list[str], file: Path, line: int) -> np.ndarray:
    values = []
    for column, cell in enumerate(cells, 1):
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            value = nan
        if not isfinite(value):
            raise InputError(f"{cell!r} is not a number", Place(str(file), line, column))
        values.append(value)
    return np.array(values)


def _label_column(table: np.ndarray, headings: list[str], file: Path) -> int:
    columns = [i for i, heading in enumerate(headings[: table.shape[1]]) if heading in LABEL_HEADINGS]
    columns = columns or [i for i in (0, -1) if np.isin(table[:, i], range(10)).all() and np.ptp(table[:, i])]
    if len(columns) != 1:
        raise InputError(
            'cannot tell which column holds the labels 0 to 9: head it "label"', Place(str(file))
        )
    return columns[0]
