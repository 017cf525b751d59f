import csv
from dataclasses import replace

import pytest

from workings import InputError
from workings.classroom.ledger.folders import marks_folder
from workings.classroom.ledger.marks import Assessment, Mark, Query
from workings.classroom.ledger.recording import record_marks
from workings.classroom.roster import Roster, Student, read_roster
from workings.classroom.tables import write_table

ROSTER = Roster((Student("s1", "Ada Example"), Student("s2", "Bo Sample")))
MARKS = [
    Mark("s1", "q1", "p", "right", 2, 2, answer="first-answer"),
    Mark("s1", "q2", "", "wrong", 0.5, 1, mistake="drops a sign"),
    Mark("s2", "q1", "p", "unreadable", None, 2, answer="second-answer", note="staff-words"),
    Mark("s2", "q2", "", "right", 1, 1),
]
HEADER = "student,id,name,points,reason,comment\n"


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def record(tmp_path):
    def record(marks=MARKS, roster=ROSTER, title="Quiz", **options):
        with marks_folder(tmp_path, Assessment.of_exam("1", ["q1", "q2"])) as folder:
            return record_marks(marks, roster, folder, title=title, **options)

    return record


@pytest.fixture
def enter(tmp_path):
    def enter(marker, text):
        (tmp_path / "markers").mkdir(exist_ok=True)
        (tmp_path / "markers" / f"{marker}.csv").write_text(HEADER + text, encoding="utf-8")

    return enter


def points(ledger):
    return [mark.points for mark in ledger.marks]


def test_a_pending_mark_and_its_total_export_as_blank(record, tmp_path):
    record(queries=[Query("nobody has this id", "s9")])
    assert rows(tmp_path / "gradebook.csv") == [
        ["student", "q1", "q2", "Quiz"],
        ["s1", "2", "0.5", "2.5"],
        ["s2", "", "1", ""],
    ]
    review = [(row[0], row[3], row[7]) for row in rows(tmp_path / "review.csv")[1:]]
    assert review == [("s2", "", "staff-words"), ("s9", "", "nobody has this id")]


def test_markers_merge_and_survive_reruns(record, enter, tmp_path):
    enter("kim", 'Bo Sample,Q1,p,"1,5",,Nearly.\n')
    write_table(tmp_path / "markers" / "lee.xlsx", HEADER.strip().split(","), [["s1", "q2", "", 1, "fair"]])
    before = (tmp_path / "markers" / "kim.csv").read_bytes()
    for _ in range(2):
        ledger = record()
        assert points(ledger) == [2, 1, 1.5, 1]
        assert not ledger.changes and not ledger.to_review
    assert (tmp_path / "markers" / "kim.csv").read_bytes() == before
    assert "Nearly." in (tmp_path / "feedback" / "s2.html").read_text(encoding="utf-8")


def test_an_entry_may_be_typed_at_full_width_or_with_a_full_stop(record, enter):
    enter("kim", "s2,ｑ１,p.,１．５,,\n")
    assert points(record()) == [2, 0.5, 1.5, 1]


def test_markers_who_disagree_send_the_mark_to_review(record, enter):
    enter("kim", "s2,q1,p,1,,\ns1,q2,,1,fair,\n")
    enter("lee", "s2,q1,p,2,,\ns1,q2,,1,,\n")
    ledger = record()
    assert points(ledger) == [2, 1, None, 1]
    assert "1 in kim.csv, line 2; 2 in lee.csv, line 2" in ledger.to_review[0].note


@pytest.mark.parametrize("file", ["review.csv", "by-hand.csv"])
def test_points_typed_into_our_own_lists_are_kept(record, tmp_path, file):
    marks = [replace(mark, by_hand=file == "by-hand.csv") for mark in MARKS]
    record(marks)
    path = tmp_path / file
    path.write_text(path.read_text(encoding="utf-8").replace("s2,q1,p,", "s2,q1,p,2"), encoding="utf-8")
    assert points(record(marks)) == points(record(marks)) == [2, 0.5, 2, 1]
    assert len(rows(path)) == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("s1,q1,p,1,,", "needs a reason"),
        ("s1,q1,p,3,why,", "out of 2"),
        ("s1,q1,p,-1,why,", "from 0 up"),
        ("s1,q1,p,1²,why,", "from 0 up"),
        ("s1,q1,p,nan,why,", "from 0 up"),
        ("s1,q1,p,01-Feb,why,", "date"),
    ],
)
def test_a_bad_entry_is_refused_by_its_place(record, enter, tmp_path, row, cause):
    enter("kim", row)
    with pytest.raises(InputError, match=f"kim.csv, line 2, column 4: .*{cause}"):
        record()
    assert not (tmp_path / "gradebook.csv").exists()


def test_an_entry_that_fits_nothing_goes_to_review(record, enter):
    enter("kim", "s7,q1,p,1,,\ns1,q9,,1,,\n")
    assert [query.problem for query in record().queries] == [
        "kim.csv, line 2: these points fit no single student",
        "kim.csv, line 3: these points fit no single question",
    ]


def test_every_change_is_listed_and_none_goes_down_unconfirmed(record, tmp_path):
    record()
    again = [replace(mark, points=new) for mark, new in zip(MARKS, [1, 1, 0, 1], strict=True)]
    assert points(record(again)) == [2, 1, 0, 1]
    assert [row[3:6] for row in rows(tmp_path / "changes.csv")[1:]] == [
        ["2", "1", "held"],
        ["0.5", "1", "applied"],
        ["", "0", "applied"],
    ]
    assert rows(tmp_path / "gradebook.csv")[1] == ["s1", "2", "1", "3"]
    assert [change.held for change in record(again).changes] == [True]
    assert points(record(again, confirm=True)) == [1, 1, 0, 1]
    assert not record(again).changes


@pytest.mark.parametrize("first", [[replace(MARKS[0], points=None)], []], ids=["blank", "vanished"])
def test_a_mark_cannot_go_down_by_way_of_a_blank(record, first):
    record()
    for marks in (first, [replace(MARKS[0], points=0)]):
        assert {mark.key: mark.points for mark in record([*marks, *MARKS[1:]]).marks}["s1", "q1", "p"] == 2


def test_a_damaged_ledger_is_not_taken_for_a_first_run(record, tmp_path):
    (tmp_path / "ledger.json").write_text("{")
    with pytest.raises(InputError, match="ledger.json: cannot read"):
        record()


@pytest.mark.parametrize(
    ("export", "gradebook"),
    [
        (
            "Student,ID,SIS User ID,SIS Login ID,Section,Old (7),Current Score\n"
            '    Points Possible,,,,,10,(read only)\n"Example, Ada",101,S1,aex,A,8,80\n',
            [
                ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-Score (501)"],
                ["Example, Ada", "101", "S1", "aex", "A", "2.5"],
            ],
        ),
        (
            "First name,Last name,Email address\nAda,Example,ada@example.org\n",
            [
                ["First name", "Last name", "Email address", "q1", "q2", "Final Score (501)"],
                ["Ada", "Example", "ada@example.org", "2", "0.5", "2.5"],
            ],
        ),
    ],
    ids=["canvas", "moodle-participants"],
)
def test_the_gradebook_goes_back_to_the_system_of_the_roster(record, tmp_path, export, gradebook):
    (tmp_path / "roster.csv").write_text(export)
    roster = read_roster(tmp_path / "roster.csv")
    record([replace(mark, student=roster.students[0].id) for mark in MARKS[:2]], roster, "Final Score (501)")
    assert rows(tmp_path / "gradebook.csv") == gradebook


def test_pages_keep_students_and_staff_apart(record, enter, tmp_path):
    enter("kim", "s1,q2,,1,same as Bo,\n")
    record()
    first, second, overall = (
        (tmp_path / name).read_text(encoding="utf-8")
        for name in ("feedback/s1.html", "feedback/s2.html", "class.html")
    )
    assert "first-answer" in first and "drops a sign" in first
    assert not any(word in first for word in ("Bo", "second-answer"))
    assert "second-answer" in second and "staff-words" not in second
    assert "drops a sign" in overall and "Ada" not in overall and "first-answer" not in overall


def test_students_text_stays_text(record, tmp_path):
    text = "=1+<script>alert(1)</script>"
    mark = Mark("../x", text, text, "wrong", None, 1, text, text, text, mistake=text, note=text)
    record([mark], Roster((Student("../x", text),)), text)
    pages = [tmp_path / "class.html", *(tmp_path / "feedback").iterdir()]
    assert len(pages) == 2
    assert not any("<script>" in page.read_text(encoding="utf-8") for page in pages)
    assert not any(
        cell.startswith("=") for path in tmp_path.glob("*.csv") for row in rows(path) for cell in row
    )
