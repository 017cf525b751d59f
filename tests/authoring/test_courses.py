import pickle

import pytest

from workings import InputError, load_course, new_course

PROBLEM = "from workings import problem\n" + "".join(
    f"p{number} = problem('s/{number}', 'A title', points=1)(print)\n" for number in (10, 2, "1b")
)


def test_problems_are_found_and_ordered_by_number(tmp_path):
    (tmp_path / "topic.py").write_text(PROBLEM)
    (tmp_path / "other.py").write_text("from .topic import p2")
    (tmp_path / "test_topic.py").write_text("raise SystemExit")
    course = pickle.loads(pickle.dumps(load_course(tmp_path)))
    assert list(course.problems) == ["s/1b", "s/2", "s/10"]
    assert [problem.id for problem in course.select(["s/10", "s"])] == ["s/10", "s/1b", "s/2"]
    with pytest.raises(InputError, match="no sheet or problem 's/3'"):
        course.select(["s/3"])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef f(:\n", "topic.py, line 2"),
        ("\n\nimport no_such_module\n", "topic.py, line 3: ModuleNotFoundError"),
        (PROBLEM + "again = problem('s/2', 'Again', points=1)(print)", "'s/2' is defined twice"),
        (PROBLEM + "problem('../2', 'Escapes', points=1)", "line 5: a problem's id is SHEET/NUMBER"),
    ],
)
def test_a_broken_course_gets_a_message(run, tmp_path, source, message):
    (tmp_path / "topic.py").write_text(source)
    result = run("list", "--course", tmp_path)
    assert result.status == 2
    assert message in result.err


def test_the_starter_course_works_and_is_never_overwritten(run, tmp_path):
    assert str(tmp_path / "reflection.py") in [row["path"] for row in run("new", tmp_path, "--json").rows]
    page = load_course(tmp_path).problems["mirrors/1"].variants.pose({"x": "[1, 2]", "a": "[3, 4]"})
    assert page.answers[0].text == "[-41/25, -38/25]"

    student = tmp_path / "examples" / "reflect.py"
    assert run("check", "reflect", student, "--course", tmp_path).status == 0
    student.write_text(student.read_text().replace("x - 2 * ", "x - "))
    result = run("check", "reflect", student, "--course", tmp_path)
    assert result.status == 1
    assert "stops at the mirror" in result.out

    with pytest.raises(InputError, match="exists already"):
        new_course(tmp_path)
    assert "x - 2 * " not in student.read_text()
