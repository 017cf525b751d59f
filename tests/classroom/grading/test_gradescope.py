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


@pytest.mark.parametrize("option", ["--library=no-such-library", "--contract=nothing"])
def test_what_is_unknown_is_refused(run, tmp_path, option):
    assert run("gradescope", "--contract=pca", option, "-o", tmp_path / "a.zip").status == 2
    assert not (tmp_path / "a.zip").exists()
