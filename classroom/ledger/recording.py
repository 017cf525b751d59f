"""Takes a run's marks into an output folder."""

from collections import Counter
from collections.abc import Sequence

from ..roster import Roster
from .changes import compare, read_standing, save_standing, under_present_ids
from .entries import read_entries
from .folders import MarksFolder
from .gradebooks import write_gradebook
from .lists import BY_HAND, write_changes, write_marks, write_to_do
from .markers import apply_entries
from .marks import Ledger, Mark, Query
from .pages import write_class_page, write_feedback


def record_marks(
    marks: Sequence[Mark],
    roster: Roster,
    folder: MarksFolder,
    *,
    title: str,
    queries: Sequence[Query] = (),
    confirm: bool = False,
) -> Ledger:
    """Applies the markers' tables, holds what would go down unless `confirm`, and writes every output.

    The title heads the pages, and the gradebook's column of totals.
    """
    output, assessment = folder
    if repeated := [key for key, count in Counter(mark.key for mark in marks).items() if count > 1]:
        raise ValueError(f"two marks for {repeated[0]}")
    standing = read_standing(output.path)
    entries = read_entries(output, standing.marks if standing else {})
    settled, unmatched, remarks = apply_entries(marks, entries, roster)
    before = under_present_ids(standing.marks, settled, roster) if standing else None
    settled, changes = (settled, []) if before is None else compare(before, settled, confirm)
    ledger = Ledger(title, roster, settled, [*queries, *unmatched], changes)
    by_hand = any(mark.by_hand for mark in marks) or (output.path / BY_HAND).exists()
    write_to_do(ledger, output.drafts, remarks, by_hand)
    write_marks(ledger, output.drafts)
    write_changes(ledger, output.drafts)
    write_gradebook(ledger, output)
    write_feedback(ledger, output.drafts)
    write_class_page(ledger, output.drafts)
    save_standing(output.drafts, assessment, settled)
    return ledger
