"""The one place that reads and writes CSV and xlsx. Cells are text, on the way in and on the way out."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from ..algebra.errors import InputError, Place
from ..algebra.textfiles import decode_text
from ..reports.files import write_atomically

MAX_BYTES = 200_000_000  # of a CSV file, or of an xlsx file once unpacked
MAX_COLUMNS = 2_000
HEADER_WITHIN = 30  # rows, not counting empty ones

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

Cell = str | int | float | None

_FORMULA_START = r"[=+\-@\t\r]"
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff\ufffe\uffff]")
_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mrz|mär|mai|okt|dez|ene|abr|ago|dic|janv|févr|avr)"
)
_DATE = re.compile(
    rf"\d\d?\.?[- ]{_MONTH}\.?(?:[- ]\d{{2,4}})?|{_MONTH}\.?[- ]\d{{2,4}}|\d\d?月\d\d?日"
    r"|(?:\d\d?([/.-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([/.-])\d\d?\2\d\d?)(?:[ T][\d:.]+(?: [AP]M)?)?"
    r"|\d\d?:\d\d(?::\d\d)?(?: [AP]M)?",
    re.IGNORECASE,
)
_SUMMARY = re.compile(  # `sum` and `mean` in lower case may well be logins
    r"(?:(?i:(?:grand |sub-?|class )?totals?(?: students| général| general)?|number of students"
    r"|gesamt(?:summe)?|(?:class )?averages?|class mean|summe|mittelwert|durchschnitt|moyenne"
    r"|promedio|totale|totaal)|Sum|SUM|Mean|MEAN|Median|MEDIAN|Count|COUNT)"
    r"(?: ?[:=]|(?: ?[:=] ?| )\(?\d+(?: \w+)?\)?)?"
)
_FIGURE = re.compile(r"[-+\d.,/% ]*(?:students?|points?|rows?)?|[=#].*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Row:
    """`line` is where the row starts in a CSV file, or its number in a sheet."""

    line: int
    cells: tuple[str, ...]

    def __getitem__(self, column: int | None) -> str:
        """The cell's text: empty for a column that the table lacks or that this row stops short of."""
        return "" if column is None or column >= len(self.cells) else self.cells[column]


_HeaderFinder = Callable[[Iterable[Row]], tuple[int, int]]


@dataclass(frozen=True)
class Table:
    """The rows below the header, without the empty ones and those that add up the others."""

    file: str
    header: Row
    rows: list[Row]

    def column(self, *headings: str) -> int | None:
        """The column of the first of these headings that the table has."""
        present = [heading_key(cell) for cell in self.header.cells]
        for heading in headings:
            found = [column for column, key in enumerate(present) if key == heading_key(heading)]
            if len(found) > 1:
                raise InputError(f"two columns are headed {heading!r}", self.place(self.header, found[1]))
            if found:
                return found[0]
        return None

    def require(self, *headings: str) -> int:
        """As `column`, but its absence is an error."""
        if (column := self.column(*headings)) is None:
            raise InputError(f"no column is headed {headings[0]!r}", self.place(self.header))
        return column

    def place(self, row: Row, column: int | None = None) -> Place:
        return Place(self.file, row.line, None if column is None else column + 1)


def heading_key(heading: str) -> str:
    """What is left of a heading without case, spaces and punctuation: `Student ID` matches `student_id`."""
    return re.sub(r"[\W_]", "", heading.casefold())


def became_date(cell: str) -> bool:
    """Whether a cell reads as a date or a time, as `2/3` does once Excel has made it `03-Feb`."""
    return _DATE.fullmatch(cell) is not None


def read_table(
    path: str | Path, headings: Collection[str], recognise: Callable[[Row, Row], bool] | None = None
) -> Table:
    """The table in a CSV or xlsx file. Its header is the row that has the most of these headings.

    A row that `recognise` accepts, given the row below it, is the header whatever its headings.
    """
    file = str(path)
    if Path(path).stat().st_size > MAX_BYTES:
        raise InputError(f"a table may hold at most {MAX_BYTES // 10**6} MB", Place(file))
    content = Path(path).read_bytes()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or a locked Excel file. Save it as plain xlsx.", Place(file))
    read = _read_workbook if content.startswith(b"PK\x03\x04") else _read_csv
    find_header = partial(_find_header, {heading_key(heading) for heading in headings}, recognise)
    rows = read(content, file, find_header)
    if not rows:
        raise InputError("the file is empty", Place(file))
    matches, start = find_header(rows)
    if not matches:
        examples = ", ".join(islice(headings, 4))
        raise InputError(f"found no header row. It needs headings such as: {examples}", Place(file))
    table = Table(file, rows[start], [row for row in rows[start + 1 :] if not _is_summary(row)])
    if read is _read_csv:
        _refuse_overflow(table)
    return table


def header_of(content: bytes, headings: Collection[str]) -> tuple[str, ...]:
    """The likeliest header of a file that may be no table at all, or nothing. Only its top is read."""
    find_header = partial(_find_header, set(map(heading_key, headings)), None)
    if content.startswith(b"PK\x03\x04"):
        readings = [_read_workbook(content, "", find_header)]
    else:
        text = content[:20_000].replace(b"\0", b"").decode(errors="ignore")
        readings = [list(_csv_rows(text, "", separator, strict=False)) for separator in ",;\t"]
    rows = max(readings, key=lambda rows: find_header(rows)[0])
    matches, start = find_header(rows)
    return rows[start].cells if matches else ()


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]], *, bom: bool = True
) -> Path:
    """Writes xlsx or CSV, by the suffix. A `str` stays text; pass numbers as numbers, and None for a blank.

    CSV has no types, so there an apostrophe guards text that a spreadsheet would run. `read_table` drops it.
    """
    return write_atomically(path, table_bytes(path.name, header, rows, bom=bom))


def table_bytes(
    name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]], *, bom: bool = True
) -> bytes:
    """What `write_table` puts in a file of this name."""
    table = [header, *rows]
    return _workbook_bytes(table) if name.lower().endswith(".xlsx") else _csv_bytes(table, bom)


def tables_named(folder: Path, stem: str) -> list[Path]:
    """The tables whose name fits this pattern in any letter case, and under any suffixes."""
    named = sorted(it for it in folder.iterdir() if re.match(rf"(?:{stem})\.", it.name, re.IGNORECASE))
    read = [path for path in named if path.suffix.lower() in SUFFIXES and path.is_file()]
    for path in named:
        if path.suffix.lower() in (".xls", ".xlsm", ".ods", ".numbers"):
            raise InputError("a table is CSV or xlsx. Save it so, and move this away.", Place(str(path)))
    return read


def _find_header(
    known: set[str], recognise: Callable[[Row, Row], bool] | None, rows: Iterable[Row]
) -> tuple[int, int]:
    """How many known headings the best row has, and its index."""
    top = [*islice(rows, HEADER_WITHIN + 1), Row(0, ())]
    counts = [
        len(known & set(map(heading_key, row.cells)))
        + MAX_COLUMNS * bool(recognise and recognise(row, below))
        for row, below in islice(pairwise(top), HEADER_WITHIN)
    ] or [0]
    return max(counts), counts.index(max(counts))


def _is_summary(row: Row) -> bool:
    """A label such as `Total`, with only figures after it. `Sum` beside a name is somebody."""
    label, *rest = filter(None, row.cells)
    return bool(_SUMMARY.fullmatch(label)) and all(map(_FIGURE.fullmatch, rest))


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFC", _CONTROLS.sub("", cell))
    return text.replace("\xa0", " ").replace("\r\n", "\n").strip()


def _read_csv(content: bytes, file: str, find_header: _HeaderFinder) -> list[Row]:
    text = decode_text(content, file)
    csv.field_size_limit(MAX_BYTES)  # one huge answer must not cost the class its table
    separator = max(",;\t", key=lambda it: find_header(_csv_rows(text, file, it, strict=False))[0])
    return list(_csv_rows(text, file, separator, strict=True))


def _csv_rows(text: str, file: str, separator: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for record in reader:
            cells = tuple(_tidy(re.sub(rf"^'(?='*{_FORMULA_START})", "", cell)) for cell in record)
            if any(cells) and not cells[0].startswith("```"):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(
                f"cannot read this row ({error}). Check its quotes.", Place(file, line)
            ) from None


def _refuse_overflow(table: Table) -> None:
    """An unquoted `[3, -2]` would otherwise be read as `[3`."""
    width = len(table.header.cells)
    for row in table.rows:
        if any(row.cells[width:]):
            raise InputError(
                f"this row has {len(row.cells)} cells, but the header has {width}. "
                "Put double quotes around a cell that holds the separator.",
                table.place(row, width),
            )


def _read_workbook(content: bytes, file: str, find_header: _HeaderFinder) -> list[Row]:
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
            return _tidy(str(value))


def _csv_bytes(rows: list[Sequence[Cell]], bom: bool) -> bytes:
    def guarded(cell: Cell) -> Cell:
        runs = isinstance(cell, str) and re.match(rf"(?!-[\d.]*$)'*{_FORMULA_START}", cell)
        return f"'{cell}" if runs else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(guarded, row) for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8")  # without the mark, Excel garbles names


def _workbook_bytes(rows: list[Sequence[Cell]]) -> bytes:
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
        cell = WriteOnlyCell(sheet, _CONTROLS.sub("", value) if value else None)
        cell.data_type, cell.number_format = "s" if value else "n", "@"
        return cell

    for row in rows:
        sheet.append([typed(value) for value in row])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()
