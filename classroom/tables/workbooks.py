"""Excel's xlsx."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from typing import Any

from ...algebra.errors import InputError, Place
from .rows import CONTROLS, MAX_BYTES, MAX_COLUMNS, Cell, HeaderFinder, Row, tidy


def read_workbook(content: bytes, file: str, find_header: HeaderFinder) -> list[Row]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        sheets = _sheets(content) if unpacked <= MAX_BYTES else None
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"cannot read this as an xlsx file ({error})", Place(file)) from None
    if sheets is None:
        raise InputError(f"a table may hold at most {MAX_BYTES // 10**6} MB, unpacked", Place(file))
    matches = {title: find_header(rows)[0] for title, rows in sheets.items() if rows}
    best = [title for title, count in matches.items() if count == max(matches.values())]
    if len(best) > 1 and matches[best[0]]:
        raise InputError(
            f"the sheets {best[0]!r} and {best[1]!r} both hold such a table. Keep one.", Place(file)
        )
    return sheets[best[0]] if best else []


def _sheets(content: bytes) -> dict[str, list[Row]]:
    """A formula gives its saved result, or its own text if it has none: Excel makes `-x` into `=-x`."""
    typed = _grids(content, results=False)
    cells = (cell for grid in typed.values() for row in grid for cell in row)
    saved = _grids(content, results=True) if any(cell.startswith("=") for cell in cells) else typed
    return {
        title: [
            Row(line, tuple(result or text for text, result in zip(*pair, strict=True)))
            for line, pair in enumerate(zip(grid, saved[title], strict=True), 1)
            if any(pair[0])
        ]
        for title, grid in typed.items()
    }


def _grids(content: bytes, results: bool) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that we do not read
        book: Any = load_workbook(io.BytesIO(content), read_only=True, data_only=results)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some exporters state a wrong size
        return {
            sheet.title: [
                ["" if results and cell.data_type == "e" else _shown(cell) for cell in row[:MAX_COLUMNS]]
                for row in sheet.iter_rows()
            ]
            for sheet in sheets
        }


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).upper()
        case int(value) | float(value) if value % 1 == 0 and abs(value) < 1e16:
            padded = re.fullmatch("0+", cell.number_format or "")  # how Excel shows leading zeros
            return f"{int(value):0{len(padded[0]) if padded else 1}d}"
        case float(value):
            return f"{value:.15g}"
        case datetime.timedelta() as value:
            return str((datetime.datetime.min + abs(value)).time())
        case value:
            return tidy(str(value))


def workbook_bytes(rows: list[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet: Any = book.create_sheet()
    sheet.freeze_panes = "A2"
    for column in range(len(rows[0])):
        longest = max(len(str(row[column] or "")) for row in rows if column < len(row))
        dimension = sheet.column_dimensions[get_column_letter(column + 1)]
        dimension.width, dimension.number_format = min(max(longest + 3, 18), 60), "@"

    def typed(value: Cell) -> object:
        if isinstance(value, int | float):
            return value
        cell = WriteOnlyCell(sheet, CONTROLS.sub("", value) if value else None)
        cell.data_type, cell.number_format = "s" if value else "n", "@"
        return cell

    for row in rows:
        sheet.append([typed(value) for value in row])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
