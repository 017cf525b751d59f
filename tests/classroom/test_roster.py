import pytest

from workings import InputError
from workings.classroom.roster import Roster, Student, file_stems, numbered_roster, read_roster

CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Example, Ada",101,0042,aex1,Section A,8.50,85.00
"Student, Test",199,,3f9c0a,Section A,,
"""


def roster(tmp_path, text):
    (path := tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(path)


@pytest.mark.parametrize(
    ("text", "system", "id", "name"),
    [
        ("id,name\n007,王伟\n", "plain", "007", "王伟"),
        ("student,name\n007,=1+1\n", "plain", "007", "=1+1"),
        ("Student,Student ID\nO'Neil & Co_1,007\n", "plain", "007", "O'Neil & Co_1"),
        ("id,name,first name\n007,Ada Example,Ada\n", "plain", "007", "Ada Example"),
        ("name\nNguye\u0302\u0303n\n", "plain", "Nguyễn", "Nguyễn"),
        (CANVAS, "canvas", "101", "Example, Ada"),
        (
            "LastName,FirstName,ID,Section\n    Points Possible,,,\nExample,Ada,101,A\n",
            "canvas",
            "101",
            "Ada Example",
        ),
        (
            "First name,Last name,ID number,Email address\nAda,Example,007,a@x.org\n",
            "moodle",
            "007",
            "Ada Example",
        ),
        (
            "First name,Surname,ID number,Email address\nAda,Example,,a@x.org\n",
            "moodle",
            "a@x.org",
            "Ada Example",
        ),
        (
            "Identifier,Full name,Grade\nParticipant 4412,Ada Example,\n",
            "moodle",
            "Participant 4412",
            "Ada Example",
        ),
        ("Vorname;Nachname;Matrikelnummer\nAda;Example;007\n", "plain", "007", "Ada Example"),
    ],
)
def test_rosters_as_they_are_exported(tmp_path, text, system, id, name):
    found = roster(tmp_path, text)
    assert (found.system, [(student.id, student.name) for student in found.students]) == (
        system,
        [(id, name)],
    )


def test_identity_columns_are_kept_and_marks_are_not(tmp_path):
    assert roster(tmp_path, CANVAS).columns == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


@pytest.mark.parametrize("text", ["101", "0042", "42", "AEX1", "ada example"])
def test_a_student_is_found_by_any_identity(tmp_path, text):
    assert [student.id for student in roster(tmp_path, CANVAS).find(text)] == ["101"]


@pytest.mark.parametrize("last", ["Total,2", ",Total", "Average,"])
def test_a_total_is_not_a_student(tmp_path, last):
    assert [it.name for it in roster(tmp_path, f"id,name\n1,Sum\n2,Bo\n{last}\n").students] == ["Sum", "Bo"]


def test_finding_never_guesses(tmp_path):
    found = roster(tmp_path, "id,name\n07,Ada\n007,Ada\n")
    assert [len(found.find(text)) for text in ("07", "7", "Ada", "Bo", "")] == [1, 2, 2, 0, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,A\n1,B\n", "line 3, column 1: '1' is on line 2 too"),
        ("id,name\n,A\n", "A has no id"),
        ("id,name\n1.23457E+11,A\n", "rounded this id"),
        ("id,name\n", "no students"),
    ],
)
def test_bad_rosters(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        roster(tmp_path, text)


def test_file_names_keep_what_every_platform_allows():
    ids = ["007", "王伟", "O'Neil & Co_1", "=1+1", "a@x.org"]
    assert list(file_stems(ids).values()) == ids


def test_file_names_are_safe_distinct_and_stable():
    ids = [
        "ab",
        "AB",
        "../x",
        "a/b",
        "a%2Fb",
        "NUL",
        "con.x",
        "x.",
        "é",
        "e\u0301",
        "王" * 99,
        "王" * 100,
        "",
    ]
    stems = file_stems(ids)
    assert len({stem.lower() for stem in stems.values()}) == len(ids)
    assert [stems[id] for id in ("../x", "NUL", "con.x", "x.")] == ["%2E.%2Fx", "%4EUL", "%63on.x", "x%2E"]
    assert all(0 < len(stem.encode()) <= 120 for stem in stems.values())
    assert file_stems(ids[:4]).items() <= stems.items()


def test_a_larger_count_keeps_the_ids():
    assert numbered_roster(1200).students[:5] == numbered_roster(5).students


@pytest.mark.parametrize(
    ("text", "ids"), [("70.0", ["070"]), ("７０", ["070"]), ("7.0", ["007"]), ("7.5", [])]
)
def test_an_id_is_found_as_a_spreadsheet_respelled_it(text, ids):
    assert [each.id for each in Roster((Student("007"), Student("070"))).find(text)] == ids
