"""Opens a folder of marks, which belongs to one exam or one assignment."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...reports.folders import File, OutputFolder, output_folder
from ..tables import table_meaning
from .assessments import require_same
from .changes import FILE as LEDGER
from .entries import OVERRIDES
from .gradebooks import FILE as GRADEBOOK
from .lists import CHANGES, MARKS
from .marks import Assessment
from .pages import CLASS_PAGE

_SIGNS = (LEDGER, OVERRIDES)


class MarksFolder(NamedTuple):
    output: OutputFolder
    assessment: Assessment


@contextmanager
def marks_folder(
    folder: File, assessment: Assessment, inputs: Iterable[File | None] = ()
) -> Iterator[MarksFolder]:
    """Locks the folder. It is refused at once if it is another assessment's, or a file is in the way."""
    with output_folder(folder, "marks", inputs=inputs, signs=_SIGNS, meaning=table_meaning) as output:
        require_same(assessment, output.path)
        output.check(GRADEBOOK, MARKS, CHANGES, CLASS_PAGE)
        output.is_complete = True
        output.set_aside(LEDGER)  # it may have been restored from a backup
        output.end_with(LEDGER)  # so that a run which is cut short lists its changes again
        yield MarksFolder(output, assessment)
