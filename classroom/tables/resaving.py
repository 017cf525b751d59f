"""Tells a table that somebody edited from one that a spreadsheet merely saved again."""

import csv
import io
import re
from functools import lru_cache

from ...reports.folders import without_line_ends

_NUMBER = re.compile(r"0*(\d+?)(?:[.,](\d*?)0*)?")
_FOREIGN = re.compile(r"[^\x00-\x3e\x40-\x7f]+")  # and the question marks that Excel puts for them


def table_meaning(name: str, content: bytes) -> bytes:
    """What a spreadsheet leaves of a CSV file when it saves it with nothing typed in.

    It may change the separator, the quotes, the spelling of numbers, and every letter outside ASCII.
    """
    if not name.endswith(".csv"):
        return without_line_ends(name, content)
    text = without_line_ends(name, content).decode(errors="replace")
    separator = max(",;\t", key=text.partition("\n")[0].count)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error:
        return content
    lines = ("\0".join(map(_cell_meaning, row)).rstrip("\0") for row in rows)
    return _FOREIGN.sub("?", "\n".join(filter(None, lines))).encode()


@lru_cache(maxsize=4096)
def _cell_meaning(cell: str) -> str:
    number = len(cell) < 40 and _NUMBER.fullmatch(cell)
    return f"{number[1]}.{number[2] or ''}" if number else cell.strip()
