import json
import runpy
import subprocess
import sys
from pkgutil import resolve_name

import numpy as np
import pytest

from workings.classroom import make_assignment, write_kit
from workings.classroom.grading.sandbox.policy import PACKAGE
from workings.problems import course

NAMES = ["project", "covariance", "pca", "gaussian-classify", "cross-fade", "principal-bands"]


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    write_kit(make_assignment(course, NAMES), folder := tmp_path_factory.mktemp("kit"))
    return folder


def passes(kit, **changed):
    references = {
        course.contracts[name].function: resolve_name(course.contracts[name].reference) for name in NAMES
    }
    return runpy.run_path(kit / "selfcheck.py")["check"](references | changed)


def test_any_right_answer_passes_the_samples(kit):
    def another_basis(q, e):
        turn = np.linalg.qr(np.random.default_rng(0).normal(size=(e, e)))[0]
        return {"centroid": q.mean(0), "basis": -np.linalg.svd(q - q.mean(0))[2][:e].T @ turn}

    assert passes(kit) and passes(kit, pca=another_basis)
    assert all(len(cases) >= 2 for cases in json.loads((kit / "samples.json").read_text()).values())


@pytest.mark.parametrize(
    "wrong",
    [
        {"covariance": lambda q: np.cov(q.T, bias=True) * 1.1},
        {"project": lambda q, c, v: c + (q - c) @ v * v},
        {"project": lambda q, c, v: None},
        {"pca": lambda q, e: {"centroid": q.mean(0), "basis": np.linalg.svd(q)[2][:e].T}},
        {"pca": lambda q, e: (q.mean(0), None)},
    ],
)
def test_a_wrong_answer_fails_them(kit, wrong):
    assert not passes(kit, **wrong)


def test_the_kit_stands_alone_and_holds_no_solution(kit):
    done = subprocess.run(
        [sys.executable, "selfcheck.py", "homework.py"], cwd=kit, capture_output=True, text=True
    )
    assert done.returncode == 1 and done.stdout.count("not written yet") == len(NAMES)
    text = "".join(path.read_text(encoding="utf-8") for path in kit.iterdir())
    assert "divided by n" in text
    assert not any(word in text for word in ("workings", "eigh", "svd", "mean(", "n−1"))


def test_work_in_the_stub_is_not_overwritten(run, tmp_path):
    command = ("kit", "--contract", "project", "covariance", "-o", tmp_path)
    assert run(*command).status == run(*command).status == 0
    stub = tmp_path / "homework.py"
    stub.write_text(stub.read_text().replace("raise NotImplementedError", "return q", 1))
    assert run(*command).status == 2


def test_a_link_in_the_support_folder_is_not_followed(tmp_path):
    (support := tmp_path / "support").mkdir()
    (tmp_path / "solution.py").write_text("secret")
    (support / "tools.py").symlink_to(tmp_path / "solution.py")
    (support / "empty.txt").touch()
    written = write_kit(make_assignment(course, ["project"], support=support), tmp_path / "kit")
    assert {path.name for path in written} & {"tools.py", "empty.txt"} == {"empty.txt"}


def test_a_sample_that_compares_nothing_claims_no_pass(tmp_path, capsys):
    (tmp_path / "selfcheck.py").write_bytes((PACKAGE / "reports/templates/kit/selfcheck.py").read_bytes())
    (tmp_path / "samples.json").write_text('{"f": [{"arguments": {}, "parts": []}]}')
    check = runpy.run_path(tmp_path / "selfcheck.py")["check"]
    assert check({"f": lambda: 0}) and not check({"f": lambda: None})
    assert "passed" not in capsys.readouterr().out


def test_the_kit_describes_the_inputs_that_are_drawn(run, tmp_path):
    assert run("kit", "--contract", "covariance", "cross-fade", "-o", tmp_path / "kit").status == 0
    _, covariance, fade, _ = (tmp_path / "kit" / "README.md").read_text(encoding="utf-8").split("\n## ")
    assert "`q`: shape (1 to 1" in covariance and "They are ordinary floats." in covariance
    assert "uint8" not in covariance and "float64 or uint8" in fade and "expect 8-bit images" in fade
