import json
import runpy
import subprocess
import sys
from pkgutil import resolve_name

import numpy as np
import pytest

from workings.classroom import make_assignment, write_kit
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
    (tmp_path / "homework.py").write_text("def project(q, c, v): return q")
    assert run("kit", "--contract", "project", "-o", tmp_path).status == 2
