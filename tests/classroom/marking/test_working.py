"""Typed working. The arithmetic was done by hand."""

import csv

import pytest

from workings.authoring.answers import Answer
from workings.classroom import mark, numbered_roster
from workings.classroom.exams.record import Exam, Layout, Paper, Question, Variant
from workings.classroom.marking.examiner import examine
from workings.classroom.marking.records import Scheme, Task

GIVEN = {"c": "[1, -1]", "v": "[4, -3]", "q": "[-10, 1]"}
ANSWERS = Answer("alpha", "-2", "a", "-2", points=1), Answer("p", "[-7, 5]", "p", "p", points=1)
POINT = Scheme(GIVEN, {answer.name: answer for answer in ANSWERS})
SYMBOLS = ("X: matrix(m, n)", "w: vector(n)", "y: vector(m)", "s, t: real")
FIT = Scheme({}, {"g": Answer("g", "2*X'*(X*w - y)", "g", "g", declarations=SYMBOLS)})
SLIPPED = "alpha = v'(q - c)/(v'v)\n= (-44 + 6)/25\np = c + alpha v = (1, -1) - 38/25*(4, -3)"


@pytest.mark.parametrize(
    ("scheme", "text", "line"),
    [
        (
            POINT,
            "First project.\nq - c = (-11, 2)\nso α = v·(q-c)/25 = -50/25 = -2\np = c - 2v = (-7, 5)",
            None,
        ),
        (POINT, "||v||^2 = 25\nr = 50/sqrt(26) ≈ 9.81", None),
        (POINT, SLIPPED, 2),
        (POINT, "v'v = 25\nalpha = v'(c - q)/25 = 2", 2),
        (POINT, "q - c = (-11, 0)\nalpha = -2", 1),
        (FIT, "L = (Xw - y)^T (Xw - y)\n= w^T X^T X w - 2 y^T X w + y^T y", None),
        (FIT, "L = (Xw - y)^T (Xw - y)\n= w^T X^T X w + 2 y^T X w + y^T y", 2),
        (FIT, "2X'(Xw - y) = 0\nX'Xw = X'y\nw = inv(X'X)*X'y", None),
        (FIT, "2X'(Xw - y) = 0\nX'Xw = -X'y\nw = -inv(X'X)*X'y", 2),
        (FIT, "s + t = 3\ns - t = 1\n2s = 4", None),
    ],
)
def test_the_first_wrong_step(scheme, text, line):
    ruling = examine(Task(scheme, "working", text))
    assert ruling.share is None
    assert f"is on line {line}" in ruling.comment if line else ruling.note.startswith("No wrong step")


@pytest.mark.parametrize("points", [3, 2])
def test_a_wrong_chain_to_a_right_answer_is_remarked(points, tmp_path):
    roster = numbered_roster(2)
    ids = [student.id for student in roster.students]
    question = Question("a/1", "Lines", (Variant(GIVEN, points, "Project.", ANSWERS),))
    exam = Exam("1", Layout(), roster, dict.fromkeys(ids, Paper((0,))), {}, (question,))
    rows = [("student", "Q1 alpha", "Q1 p", "Q1 working"), (ids[0], "-2", "(-7, 5)", "")]
    with (table := tmp_path / "answers.csv").open("w", newline="") as file:
        csv.writer(file).writerows([*rows, (ids[1], "-2", "(-7, 5)", SLIPPED)])
    ledger = mark(exam, table, tmp_path / "marks")
    told = ledger.to_mark_by_hand[0].note if points == 3 else ledger.queries[0].problem
    assert "line 2: this holds with" in told and "The rest follows" in told
    assert ledger.marks[-1].points == (None if points == 3 else 0)
    assert "first wrong step" in (tmp_path / f"marks/feedback/{ids[1]}.html").read_text("utf-8")
