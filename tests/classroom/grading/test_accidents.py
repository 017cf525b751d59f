"""What befalls right code, and the instructor's files, on an ordinary day."""

import json
import os
import time
from threading import Thread

import psutil
import pytest

from workings.workers import stopwatch

pytestmark = pytest.mark.usefixtures("sandbox")

RIGHT = "return c + (q - c) @ v / (v @ v) * v"
BURN = """from time import process_time as now
def burn(seconds):
    end = now() + seconds
    while now() < end: pass
"""


def project(*lines, top=""):
    return top + "def project(q, c, v):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.fixture
def graded(run, tmp_path):
    def graded(files, *options):
        (folder := tmp_path / "class").mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        done = run("grade", folder, "--contract=project", "-o", tmp_path / "out", "--json", *options)
        assert done.status == 0, done.err
        return [(row["verdict"], row["points"]) for row in done.rows]

    return graded


def runs(tmp_path):
    return (tmp_path / "out" / "verdicts.jsonl").read_text().count("\n")


def test_time_off_the_processor_does_not_count(graded):
    """As on a busy machine, the clock passes the limit."""
    waits = project("if len(q) > 280: __import__('time').sleep(1)", RIGHT)
    assert graded({"a.py": waits}, "--seconds=0.5") == [("right", 1)]


def test_the_clock_sends_code_to_review_and_a_loop_is_judged_anew(graded, tmp_path, monkeypatch):
    monkeypatch.setattr(stopwatch, "LEAST_WAIT", 0.1)
    assert graded({"a.py": project("__import__('time').sleep(600)")}, "--seconds=0.3") == [("timeout", None)]
    monkeypatch.undo()
    loops = {"a.py": project(RIGHT), "b.py": project("while len(q) > 2: pass", RIGHT)}
    for _ in range(2):
        assert graded(loops, "--seconds=0.3") == [("right", 1), ("timeout", 0)]
    assert runs(tmp_path) == 1 + 2 + 1


def test_slow_code_gets_more_time_and_is_never_right_on_fewer_inputs(graded):
    files = {
        "a.py": project("burn(0.003)", RIGHT, top=BURN),
        "b.py": project("burn(0.05)", RIGHT, top=BURN),
        "c.py": project("burn(2e-6 * len(q) ** 3)", RIGHT, top=BURN),
        "d.py": project("burn(2e-6 * len(q) ** 3)", "return 2.0 * q", top=BURN),
    }
    assert graded(files, "--seconds=0.2") == [("right", 1), *[("undecided", None)] * 2, ("wrong", 0)]


def test_leftover_plots_and_prints_cost_nothing_and_excuse_nothing(graded):
    top = "import matplotlib.pyplot as plt\n"
    plain = "plt.figure(); plt.plot(q[:, 1]); plt.savefig('/home/me/a.png'); plt.show(); print(q[5])"
    axes = "if len(q) > 280: fig, ax = plt.subplots(); ax.imshow(q); fig.savefig('no/a.png'); plt.pause(999)"
    files = {
        "a.py": project(plain, RIGHT, top=top),
        "b.py": project(axes, RIGHT, top=top),
        "c.py": project(plain, "return c + (q - c) @ v * v", top=top),
        "d.py": project(
            "todo = [1, 2]; plt.plot(todo.pop()); print(todo.pop()); assert not todo", RIGHT, top=top
        ),
    }
    assert graded(files, "--seconds=30") == [("right", 1), ("right", 1), ("wrong", 0), ("right", 1)]


def test_leftover_windows_and_breakpoints_cost_nothing(graded):
    pytest.importorskip("cv2")
    shown = "cv2.imshow('q', q); cv2.waitKey(0) & 0xFF; cv2.destroyAllWindows(); breakpoint()"
    assert graded({"a.py": project(shown, RIGHT, top="import cv2\n")}, "--seconds=30") == [("right", 1)]


def test_a_first_call_just_over_the_limit_is_no_zero(graded):
    top = "import time\n"
    burn = "start = time.process_time()\n    while time.process_time() < start + 0.5: pass"
    assert graded({"a.py": project(burn, RIGHT, top=top)}, "--seconds=0.3") == [("undecided", None)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_code_and_points_as_windows_saves_them(graded, tmp_path, encoding):
    code = project("# Peña's", RIGHT)
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": code}]}, ensure_ascii=False)
    (tmp_path / "p.toml").write_bytes("# é\r\nproject = 2\r\n".encode(encoding))
    files = {"a.py": code.replace("\n", "\r\n").encode(encoding), "b.ipynb": notebook.encode(encoding)}
    assert graded(files, "--points", tmp_path / "p.toml") == [("right", 2)] * 2


@pytest.mark.parametrize("depth", [0, 1, 2], ids=["the function", "the fork server", "the worker"])
def test_a_process_that_is_killed_from_outside_is_tried_again(graded, tmp_path, depth):
    """With `trust`, the function can give its id, and wait to be killed."""
    sign = tmp_path / "running"
    first = f"if not os.path.lexists({str(sign)!r}): os.symlink(str(os.getpid()), {str(sign)!r}); sleep(600)"

    def kill():
        while not sign.is_symlink():
            time.sleep(0.05)
        function = psutil.Process(int(os.readlink(sign)))
        [function, *function.parents()][depth].kill()

    Thread(target=kill, daemon=True).start()
    files = {"a.py": project(first, RIGHT, top="import os\nfrom time import sleep\n")}
    assert graded(files, "--trust", "--seconds=600") == [("right", 1)]


def test_code_that_is_killed_every_time_goes_to_review(graded):
    files = {"a.py": project("import os; os.kill(os.getpid(), 9)"), "b.py": project(RIGHT)}
    assert graded(files) == [("error", None), ("right", 1)]


def test_equal_files_are_judged_once(graded, tmp_path):
    assert graded({f"{name}/hw.py": "import absent" for name in "abc"}) == [("error", None)] * 3
    assert runs(tmp_path) == 1


@pytest.mark.parametrize("name", ["gradebook.csv", "class.html", "run.json", "verdicts.jsonl"])
def test_the_instructors_files_are_not_written_over(run, tmp_path, name):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "ada.py").write_text(project(RIGHT))
    (tmp_path / name).write_text(text := "id,name,Midterm\nada,Ada,88\n")
    roster = ["--roster", tmp_path / name] * name.endswith(".csv")
    done = run("grade", tmp_path / "class", "--contract=project", *roster, "-o", tmp_path)
    assert done.status == 2 and name in done.err
    assert (tmp_path / name).read_text() == text
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(["class", name])


def test_a_folder_belongs_to_one_assignment(graded, run, tmp_path):
    graded({"a.py": project(RIGHT)})
    before = {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()}
    assert run("grade", tmp_path / "class", "--contract=covariance", "-o", tmp_path / "out").status == 2
    assert {path: path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()} == before
    assert len(graded({}, "--contract=covariance")) == 2


@pytest.mark.parametrize("command", ["grade", "gradescope"])
def test_support_that_holds_a_solution_is_refused(run, tmp_path, command):
    for folder in ("class", "support"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.py").write_text(project(RIGHT))
    options = ["--contract=project", "--support", tmp_path / "support", "-o", tmp_path / "out"]
    done = run(command, *[tmp_path / "class"] * (command == "grade"), *options)
    assert done.status == 2 and "a.py" in done.err and not (tmp_path / "out").exists()
