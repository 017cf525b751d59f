"""Whose a submission is: one student's, or each member's of a group. What is in doubt is nobody's."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..roster import GROUPS, Roster, Student, System, name_words
from ..tables import heading_key
from ..worksheets import PARTICIPANT

Words = tuple[str, ...]


class Owners(NamedTuple):
    students: list[Student]
    problem: str = ""  # why there are none


def owners(senders: Sequence[tuple[System, Student]], roster: Roster) -> list[Owners]:
    """For each sender, as the names of the files describe them."""
    from_moodle = [sender for system, sender in senders if system == "moodle"]
    moodle = dict(zip(from_moodle, _in_moodle(from_moodle, roster), strict=True))
    return [
        moodle[sender]
        if system == "moodle"
        else _in_canvas(sender, roster)
        if system == "canvas"
        else _one_of(roster.find(sender.id))
        for system, sender in senders
    ]


def _one_of(found: list[Student]) -> Owners:
    if len(found) == 1:
        return Owners(found)
    return Owners([], "fits several students" if found else "is not on the roster")


def _in_canvas(sender: Student, roster: Roster) -> Owners:
    """A group's files have the group's name and one member's id. Canvas's export does not list groups."""
    found = _one_of(roster.find(sender.id))
    for student in found.students:
        if (group := student.cell(*GROUPS)) and re.sub(r"\W", "", group.lower()) == sender.name:
            return Owners([it for it in roster.students if it.cell(*GROUPS) == group])
    return found


def _in_moodle(senders: list[Student], roster: Roster) -> list[Owners]:
    """A folder's number is a participant's or a group's, and only the names say which.

    A download is all of one kind, so the reading that places most of it is taken.
    """
    if not senders:
        return []
    sheet = roster.worksheet
    listed = [it for it in roster.columns if heading_key(it) in GROUPS]
    readings = [_as_groups(senders, roster, heading) for heading in (sheet.groups if sheet else listed)]
    alone = _as_participants(senders, roster)
    best = max([*readings, alone], key=_placed)
    return best if _placed(best) else alone


def _placed(reading: list[Owners]) -> int:
    return sum(bool(each.students) for each in reading)


def _as_groups(senders: list[Student], roster: Roster, heading: str) -> list[Owners]:
    """A worksheet names one group for each student, and a list of participants all of them."""
    groups: dict[Words, dict[str, list[Student]]] = {}
    for student in roster.students:
        cell = student.identity.get(heading, "")
        for name in {cell} if roster.worksheet else {cell, *cell.split(", ")}:
            groups.setdefault(tuple(name_words(name)), {}).setdefault(name, []).append(student)
    found = [list(groups.get(tuple(name_words(sender.name)), {}).values()) for sender in senders]
    return [
        Owners(each[0]) if len(each) == 1 else Owners([], "fits several groups" if each else "is no group")
        for each in found
    ]


def _as_participants(senders: list[Student], roster: Roster) -> list[Owners]:
    heading = roster.worksheet.identifier if roster.worksheet else "identifier"
    numbered = {
        found["number"]: (student, found["word"])
        for student in roster.students
        if (
            found := PARTICIPANT.fullmatch(
                student.identity.get(heading) or student.cell(heading) or student.id
            )
        )
        and (roster.worksheet or found["word"] == "Participant")
    }
    if not numbered:
        return [_one_of(roster.find_by_name(sender.name)) for sender in senders]
    return [_participant(sender, numbered.get(sender.id.split()[-1])) for sender in senders]


def _participant(sender: Student, numbered: tuple[Student, str] | None) -> Owners:
    """The name must bear the number out. In blind marking it is the word for `Participant`."""
    if numbered is None:
        return Owners([], "is not on the roster")
    student, word = numbered
    sent, known = set(name_words(sender.name)), set(name_words(student.name.replace(",", " ")))
    is_blind = sent in ({"participant"}, set(name_words(word)))
    sent = {each.strip(",") for each in sent}
    if is_blind or sent == known or (min(len(sent), len(known)) > 1 and (sent < known or known < sent)):
        return Owners([student])  # a site may add a username or a middle name
    return Owners(
        [],
        f"has the number of {student.name or student.id} in the worksheet. "
        "Is it a group, or is the worksheet another assignment's? Download both again",
    )
