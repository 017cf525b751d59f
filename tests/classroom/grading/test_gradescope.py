import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

COURSE = """
from workings.checking.contracts import Contract

def inputs(draw):
    return {"x": draw.array(3)}

double, triple, half = (
    Contract(name, f"{name}(x)", inputs=inputs, answer=lambda x, by=by: by * (x + 0.0), count=4)
    for name, by in (("double", 2), ("triple", 3), ("half", 0.5))
)
"""
SUBMISSION = """import os, factors
def double(x):
    assert os.getuid() == os.geteuid() == 65534
    for path in {secrets!r}:
        assert not os.access(path, os.R_OK), path  # by its mode alone, as where there is no Landlock
    return factors.TWO * x
def triple(x):
    return 4.0 * x
"""


def test_the_two_scripts_in_gradescopes_folders(run, open_to_all, tmp_path):
    (tmp_path / "mine.py").write_text(COURSE)
    (tmp_path / "points.toml").write_text("double = 2\ntriple = 3\nhalf = 1")
    (tmp_path / "support").mkdir()
    (tmp_path / "support" / "factors.py").write_text("TWO = 2.0")
    options = [
        f"--course={tmp_path}/mine.py",
        f"--points={tmp_path}/points.toml",
        f"--support={tmp_path}/support",
    ]
    assert run("gradescope", *options, "--visibility=after_due_date", "-o", tmp_path / "a.zip").status == 0
    (tmp_path / "mine.py").unlink()
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(tmp_path / "a.zip") as archive:
        (root := Path(name)).chmod(0o755)
        assert archive.getinfo("run_autograder").external_attr >> 16 == 0o100755
        assert not any(member.startswith("workings/tests") for member in archive.namelist())
        archive.extractall(root / "source")
        (root / "source" / "run_autograder").rename(root / "run_autograder")
        (root / "run_autograder").chmod(0o755)
        (root / "submission_metadata.json").write_text("{}")
        (root / "submission").mkdir()
        secrets = [
            "source/workings/impl/pca.py",
            "source/course/mine.py",
            "results",
            "submission_metadata.json",
        ]
        (root / "submission" / "hw.py").write_text(
            SUBMISSION.format(secrets=[f"{root}/{it}" for it in secrets])
        )
        (root / "submission" / "old.py").write_text("def triple(x): return 3.0 * x")
        # This Python has the requirements already, so setup.sh installs nothing.
        environment = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}/usr/bin{os.pathsep}/bin"}
        for script in (["bash", root / "source" / "setup.sh"], [root / "run_autograder"]):
            subprocess.run([*open_to_all, *script], env=environment, cwd=root, check=True)
        results = json.loads((root / "results" / "results.json").read_text())
    assert [(test["score"], test["max_score"], test["visibility"]) for test in results["tests"]] == [
        (2, 2, "after_due_date"),
        (0, 3, "after_due_date"),
        (0, 1, "visible"),
    ], results
    assert results["score"] == 2
    assert results["tests"][1]["tags"] == ["wrong", "review"]  # how its two versions fared is not shown early
    assert "no function `half`" in results["tests"][2]["output"]


@pytest.fixture
def autograder(run, open_to_all, tmp_path):
    """Gives the command that grades this code, and a function that reads the scores and tags so far."""

    def prepare(code, *options):
        (tmp_path / "mine.py").write_text(COURSE)
        options += (f"--course={tmp_path}/mine.py", "--contract", "double", "triple", "half")
        assert run("gradescope", *options, "-o", tmp_path / "a.zip").status == 0
        with zipfile.ZipFile(tmp_path / "a.zip") as archive:
            archive.extractall(root / "source")
        (root / "source" / "interpreter").write_text(sys.executable)
        (root / "submission").mkdir()
        (root / "submission" / "hw.py").write_text(code)
        return [*open_to_all, "bash", root / "source" / "run_autograder"], outcomes

    def outcomes():
        path = root / "results" / "results.json"
        tests = json.loads(path.read_text())["tests"] if path.exists() else []
        return [(test["score"], "review" in test["tags"], test["output"]) for test in tests]

    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o755)
        yield prepare


def test_results_are_written_as_they_come(autograder):
    command, outcomes = autograder("def double(x): return 2 * x\ndef triple(x):\n    while True: pass")
    with subprocess.Popen(command) as process:
        while not any(score for score, *_ in outcomes()):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.kill()
    assert [each[:2] for each in outcomes()] == [(1, False), (0, True), (0, True)]


def test_it_ends_by_itself_before_gradescope_would_end_it(autograder):
    command, outcomes = autograder("def double(x):\n    while True: pass", "--minutes=0.01", "--seconds=600")
    subprocess.run(command, check=True, timeout=300)
    assert [review and "ran out of time" in output for _, review, output in outcomes()] == [True] * 3


def test_only_its_own_zip_is_replaced(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("ada.py", "")
    before = (tmp_path / "submissions.zip").read_bytes()
    for name, status in (("a.zip", 0), ("a.zip", 0), ("submissions.zip", 2)):
        assert run("gradescope", "--contract=pca", "-o", tmp_path / name).status == status
    assert (tmp_path / "submissions.zip").read_bytes() == before


def test_the_zip_leaves_out_the_class_that_lies_beside_the_course(run, tmp_path):
    ours = ["data/x.txt", "mine.py", "tools/__init__.py"]
    for name in (*ours, "roster.csv", "submissions/ada.py", "marks/marks.csv"):
        (path := tmp_path / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(COURSE)
    options = ("--course", tmp_path / "course", "--contract=double")
    assert run("gradescope", *options, "-o", tmp_path / "a.zip").status == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        carried = sorted(name for name in archive.namelist() if name.startswith("course/"))
    assert carried == [f"course/course/{name}" for name in ours]


@pytest.mark.parametrize("option", ["--library=no-such-library", "--contract=nothing", "--minutes=41"])
def test_what_is_unknown_is_refused(run, tmp_path, option):
    assert run("gradescope", "--contract=pca", option, "-o", tmp_path / "a.zip").status == 2
    assert not (tmp_path / "a.zip").exists()
