"""Takes a run's marks into an output folder."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..roster import Roster
from ..tables import write_table
from .changes import compare, read_standing, save_standing
from .gradebooks import write_gradebook
from .markers import BY_HAND, COLUMNS, REVIEW, apply_entries, read_entries
from .marks import Ledger, Mark, Query, shown
from .pages import write_class_page, write_feedback

MARKS, CHANGES = "marks.csv", "changes.csv"


def record_marks(
    marks: Sequence[Mark],
    roster: Roster,
    folder: str | Path,
    *,
    title: str,
    queries: Sequence[Query] = (),
    confirm: bool = False,
) -> Ledger:
    """Applies the markers' tables, holds what would go down unless `confirm`, and writes every output.

    The title heads the pages, and the gradebook's column of totals.
    """
    folder = Path(folder)
    if repeated := [key for key, count in Counter(mark.key for mark in marks).items() if count > 1]:
        raise ValueError(f"two marks for {repeated[0]}")
    standing = read_standing(folder)
    settled, unmatched = apply_entries(marks, read_entries(folder), roster)
    settled, changes = (settled, []) if standing is None else compare(standing, settled, confirm)
    ledger = Ledger(title, roster, settled, [*queries, *unmatched], changes)
    _write_lists(ledger, folder)
    write_gradebook(ledger, folder)
    write_feedback(ledger, folder)
    write_class_page(ledger, folder)
    save_standing(folder, settled)  # last, so that a run which is cut short lists its changes again
    return ledger


def _write_lists(ledger: Ledger, folder: Path) -> None:
    names = {student.id: student.name for student in ledger.roster.students}
    header = (*COLUMNS, "out of", "problem", "answer", "student name")
    for file, marks, queries in (
        (REVIEW, ledger.to_review, ledger.queries),
        (BY_HAND, ledger.to_mark_by_hand, []),
    ):
        rows = [(*mark.key, shown(mark.out_of), mark.note, mark.answer) for mark in marks]
        rows += [
            (query.student, query.id, query.name, None, query.problem, query.answer) for query in queries
        ]
        if file == REVIEW or any(mark.by_hand for mark in ledger.marks) or (folder / file).exists():
            to_fill = [(*row[:3], None, None, None, *row[3:], names.get(row[0])) for row in rows]
            write_table(folder / file, header, to_fill)
    write_table(
        folder / MARKS,
        ("student", "id", "name", "verdict", "points", "out of", "mistake", "marker", "note", "answer"),
        (
            (
                *it.key,
                it.verdict,
                shown(it.points),
                shown(it.out_of),
                it.mistake,
                it.marker,
                it.note,
                it.answer,
            )
            for it in ledger.marks
        ),
    )
    write_table(
        folder / CHANGES,
        ("student", "id", "name", "before", "after", "status", "why"),
        (
            (*it[:3], shown(it.before), shown(it.after), "held" if it.held else "applied", it.why)
            for it in ledger.changes
        ),
    )
