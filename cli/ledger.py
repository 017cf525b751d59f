"""The options and the closing words that `mark` and `grade` share."""

from argparse import ArgumentParser
from pathlib import Path

from ..classroom.ledger.gradebooks import FILE as GRADEBOOK
from ..classroom.ledger.lists import BY_HAND, CHANGES, REVIEW
from ..classroom.ledger.marks import Ledger, shown
from .output import tell

MOST_LISTED = 20


def add_ledger_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="where marks go")
    parser.add_argument("--title", help="heads the pages, and the gradebook's column: 'Quiz 1 (501)'")
    parser.add_argument("--confirm", action="store_true", help="let marks go down from the last run's")


def tell_outcome(ledger: Ledger, folder: Path) -> None:
    students = sum(map(bool, ledger.by_student.values()))
    tell(f"Students marked: {students}. See {folder / GRADEBOOK}")
    for count, what, file in (
        (len(ledger.to_review) + len(ledger.queries), "To review", REVIEW),
        (len(ledger.to_mark_by_hand), "To mark by hand", BY_HAND),
        (len(ledger.changes), "Changed since the last run", CHANGES),
    ):
        if count:
            tell(f"{what}: {count}. See {folder / file}")
    for change in ledger.changes[:MOST_LISTED]:
        before, after = ("blank" if it is None else shown(it) for it in (change.before, change.after))
        tell(f"  {' '.join(filter(None, change[:3]))}: {before} -> {after}{' (held)' * change.held}")
    if held := sum(change.held for change in ledger.changes):
        tell(f"Held at their earlier points: {held}. To lower them, run again with --confirm.")
