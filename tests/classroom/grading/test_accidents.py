"""What befalls right code, and the instructor's files, on an ordinary day."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from workings.workers import stopwatch

pytestmark = pytest.mark.usefixtures("sandbox")

RIGHT = "return c + (q - c) @ v / (v @ v) * v"
BURN = "import time\ndef burn(s):\n    end = time.process_time() + s\n    while time.process_time() < end: pass\n"


def project(*lines, top=""):
    return top + "def project(q, c, v):\n" + "".join(f"    {line}\n" for line in lines)


@pytest.fixture
def graded(run, tmp_path):
    def graded(files, *options):
        (folder := tmp_path / "class").mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        done = run("grade", folder, "--contract=project", "-o", tmp_path / "out", "--json", *options)
        assert done.status == 0, done.err
        return [(row["verdict"], row["points"]) for row in done.rows]

    return graded


def runs(tmp_path):
    return (tmp_path / "out" / "verdicts.jsonl").read_text().count("\n")


def test_time_off_the_processor_does_not_count(graded):
    """As on a busy machine, the clock passes the limit."""
    waits = project("if len(q) > 1000: __import__('time').sleep(1.5)", RIGHT)
    assert graded({"a.py": waits}, "--seconds=0.5") == [("right", 1)]


def test_the_clock_sends_code_to_review_and_a_loop_is_judged_anew(graded, tmp_path, monkeypatch):
    monkeypatch.setattr(stopwatch, "LEAST_WAIT", 0.1)
    assert graded({"a.py": project("__import__('time').sleep(600)")}, "--seconds=0.3") == [("timeout", None)]
    monkeypatch.undo()
    loops = {"a.py": project(RIGHT), "b.py": project("while len(q) > 2: pass", RIGHT)}
    for _ in range(2):
        assert graded(loops, "--seconds=0.3") == [("right", 1), ("timeout", 0)]
    assert runs(tmp_path) == 1 + 2 + 1


def test_slow_code_is_judged_on_fewer_inputs_or_goes_to_review(graded, tmp_path):
    files = {
        "a_right.py": project("burn(0.008)", RIGHT, top=BURN),
        "b_crawls.py": project("burn(0.1)", RIGHT, top=BURN),
        "c_on_large_inputs.py": project("burn(1e-8 * len(q) ** 3)", RIGHT, top=BURN),
    }
    assert graded(files, "--seconds=0.3") == [("right", 1), ("undecided", None), ("undecided", None)]
    assert "were left out" in (tmp_path / "out" / "feedback" / "a_right.html").read_text(encoding="utf-8")
    assert not any(each["hurried"] is False for each in last_results(tmp_path))


def last_results(tmp_path):
    lines = (tmp_path / "out" / "verdicts.jsonl").read_text().split("\n")[1:]
    return [json.loads(line)["results"][0] for line in lines]


def test_leftover_plots_and_prints_cost_nothing_and_excuse_nothing(graded):
    top = "import matplotlib.pyplot as plt\n"
    plain = (
        "plt.figure(); plt.plot(q[:, 1]); plt.savefig('/home/me/out.png'); plt.show(); print(q[5], '\\ud800')"
    )
    axes = "if len(q) == 17: fig, ax = plt.subplots(); ax.imshow(q); fig.savefig('figures/a.png'); plt.pause(999)"
    files = {
        "a.py": project(plain, RIGHT, top=top),
        "b.py": project(axes.replace("== 17", "> 1000"), RIGHT, top=top),
        "c.py": project(plain, "return c + (q - c) @ v * v", top=top),
        "d.py": project(
            "todo = [1, 2]; plt.plot(todo.pop()); print(todo.pop()); assert not todo", RIGHT, top=top
        ),
    }
    assert graded(files, "--seconds=30") == [("right", 1), ("right", 1), ("wrong", 0), ("right", 1)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_code_and_points_as_windows_saves_them(graded, tmp_path, encoding):
    code = project("# Peña's", RIGHT)
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": code}]}, ensure_ascii=False)
    (tmp_path / "p.toml").write_bytes("# é\r\nproject = 2\r\n".encode(encoding))
    files = {"a.py": code.replace("\n", "\r\n").encode(encoding), "b.ipynb": notebook.encode(encoding)}
    assert graded(files, "--points", tmp_path / "p.toml") == [("right", 2)] * 2


@pytest.mark.parametrize("depth", [0, 1, 2], ids=["the worker", "the fork server", "the function"])
def test_a_process_that_is_killed_from_outside_is_tried_again(tmp_path, depth):
    """With `trust`, the function can say that it runs, and wait to be killed."""
    sign = tmp_path / "running"
    (tmp_path / "class").mkdir()
    first = f"if not os.path.exists({str(sign)!r}): os.mkdir({str(sign)!r}); time.sleep(600)"
    (tmp_path / "class" / "a.py").write_text(project(first, RIGHT, top="import os, time\n"))
    command = [sys.executable, "-m", "workings", "grade", tmp_path / "class", "--contract=project", "--trust"]
    command += ["--seconds=600", "--json", "-o", tmp_path / "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while not sign.exists():
            assert process.poll() is None
            time.sleep(0.05)
        os.kill(psutil.Process(process.pid).children(recursive=True)[depth].pid, signal.SIGKILL)
        assert json.loads(process.communicate()[0])["points"] == 1


def test_code_that_is_killed_every_time_goes_to_review(graded):
    files = {"a.py": project("import os; os.kill(os.getpid(), 9)"), "b.py": project(RIGHT)}
    assert graded(files) == [("error", None), ("right", 1)]


def test_equal_files_are_judged_once(graded, tmp_path):
    assert graded(dict.fromkeys(["a.py", "b.py", "c.py"], "import absent")) == [("error", None)] * 3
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
