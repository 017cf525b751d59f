"""Finds a table of the marks folder under the names that "Save as" gives it."""

import logging
import re
from collections.abc import Collection
from pathlib import Path

from ...reports.folders import OutputFolder
from ..tables import SUFFIXES, header_of, heading_key

_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".xlsm", ".ods", ".numbers")


def saved_tables(
    output: OutputFolder, headings: Collection[str], *, stem: str, near: str, advice: str
) -> list[Path]:
    """The tables whose name fits the pattern `stem`, in any letter case and with any suffixes.

    One that only starts like `near`, or that we cannot read, is announced: somebody expects it to count.
    """
    found = []
    for path in sorted(output.path.iterdir()):
        is_near = re.match(near, path.name, re.IGNORECASE) and path.suffix.lower() in _SPREADSHEETS
        if re.match(rf"(?:{stem})\.", path.name, re.IGNORECASE) and _is_table(path, headings):
            found.append(path)
        elif is_near and not output.is_input(path):
            logging.getLogger("workings").warning("%s is not read. %s", path, advice)
    return found


def _is_table(path: Path, headings: Collection[str]) -> bool:
    """A `.txt` is Excel's "Unicode text", or else somebody's notes."""
    if path.suffix.lower() != ".txt" or not path.is_file():
        return path.suffix.lower() in SUFFIXES and path.is_file()
    return len({*map(heading_key, header_of(path.read_bytes(), headings))} & {*headings}) > 1
