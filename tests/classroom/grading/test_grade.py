import csv
import json
import subprocess
import sys
import zipfile

import pytest

from workings.checking.checks import check
from workings.checking.styles import KINDS
from workings.classroom import grade, make_assignment
from workings.classroom.grading.sandbox import policy
from workings.problems import course

pytestmark = pytest.mark.usefixtures("sandbox")

PROJECT = "def project(q, c, v):\n    v = v / np.linalg.norm(v)\n    return c + (q - c) @ v * v\n"
COVARIANCE = "def covariance(q):\n    x = q - q.mean(0)\n    return x.T @ x / len(q)\n"
PCA = (
    "def pca(q, e):\n    return {'centroid': q.mean(0), 'basis': np.linalg.eigh(covariance(q))[1][:, -e:]}\n"
)
ONE_PASS = "def covariance(q):\n    q = q * 1.0; return q.T @ q / len(q) - np.outer(q.mean(0), q.mean(0))"
UNBIASED = COVARIANCE.replace("len(q)", "(len(q) - 1)")


def notebook(*cells):
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"import numpy as np\n{text}" if name.endswith(".py") else text)
    return folder


def table(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture
def graded(run, tmp_path):
    def graded(files, *options, contracts=("covariance",)):
        folder = hand_in(tmp_path / "class", files)
        done = run("grade", folder, "--contract", *contracts, "-o", tmp_path / "out", "--json", *options)
        assert done.status == 0, done.err
        return {(row["student"], row["contract"]): row for row in done.rows}

    return graded


def outcomes(rows):
    return [(row["verdict"], row["points"]) for row in rows.values()]


@pytest.mark.parametrize("contract", ["project", "covariance", "pca"])
def test_the_verdict_and_its_words_are_those_of_check(graded, cases, contract):
    paths = sorted((cases / "code").glob(f"{contract}_*.py"))
    rows = graded({path.name: path.read_text() for path in paths}, contracts=[contract])
    for path in paths:
        scope = {}
        exec(path.read_text(), scope)
        verdict, row = check(course.contracts[contract], scope[contract]), rows[path.stem, contract]
        assert row["verdict"] == verdict.verdict
        promised = check(course.contracts[contract].changed(unpromised=list(KINDS)), scope[contract])
        assert row["message"].splitlines()[1:] == (verdict if promised else promised).details.splitlines()[1:]
        assert row["points"] == (promised.verdict != "wrong" or path.stem == "pca_3")  # it changes q


FAIRNESS = {
    "a_changes.py": "def covariance(q):\n    q = np.asarray(q, float); q -= q.mean(0); return q.T@q/len(q)",
    "b_fragile.py": COVARIANCE.replace("x.T @ x / len(q)", "(x.T @ x / len(q)).astype('float32')"),
    "c_layout.py": COVARIANCE.replace("    x =", "    assert q.flags.c_contiguous\n    x ="),
    "d_integers.py": COVARIANCE.replace("    x =", "    assert q.dtype == float\n    x ="),
    "e_stated.py": UNBIASED,
    "f_both.py": "def covariance(q):\n    q = np.asarray(q, float); q -= q.mean(0); return -q.T @ q",
    "g_layout_and_more.py": COVARIANCE.replace(
        "    x =", "    assert q.flags.c_contiguous and len(q) < 99\n    x ="
    ),
}


def test_only_what_was_promised_costs_points(graded):
    rows = graded(FAIRNESS)
    assert outcomes(rows) == [("wrong", 1), ("fragile", 1), *[("wrong", 1)] * 2, *[("wrong", 0)] * 3]


def test_code_that_is_right_on_ordinary_floats_keeps_its_points(graded):
    files = {
        "copy.py": "def covariance(q):\n    q = q.copy(); q -= q.mean(0); return q.T @ q / len(q)",
        "one_pass.py": ONE_PASS,
    }
    assert outcomes(graded(files)) == [("wrong", 1), ("fragile", 1)]


def test_the_inputs_that_a_job_is_about_cost_points(graded):
    files = {"wraps.py": "def cross_fade(i0, i1, t):\n    return i0 + t * (i1 - i0)"}
    assert outcomes(graded(files, contracts=["cross-fade"])) == [("wrong", 0)]


def test_a_breakdown_on_promised_inputs_costs_points(graded, tmp_path):
    (points := tmp_path / "points.toml").write_text('[covariance]\nunpromised = ["integers"]')
    files = {"one_pass.py": ONE_PASS, "single.py": FAIRNESS["b_fragile.py"]}
    assert outcomes(graded(files, "--points", points)) == [("fragile", 0), ("fragile", 1)]


def test_only_an_unstated_convention_is_excused(graded):
    files = {
        "columns.py": "def project(q, c, v):\n    return c + v @ np.linalg.pinv(1.0 * v) @ (q - c)",
        "swapped.py": "def project(q, c, v):\n    v = v / np.linalg.norm(v)\n    return q + (c - q) @ v * v",
    }
    rows = graded(files, contracts=["project"])
    assert outcomes(rows) == [("wrong", 1), ("wrong", 0)]
    assert "n×1" in rows["columns", "project"]["message"]


def test_the_points_file(graded, tmp_path):
    (points := tmp_path / "points.toml").write_text(
        "\ufeff[covariance]\r\npoints = 4\nfragile = 0.75\nchanges-argument = 0.5\n"
        'unpromised = ["integers"]\n'
        'mistakes = { "divides by n-1" = 0.25 }\n',
        encoding="utf-8",
    )
    assert [row["points"] for row in graded(FAIRNESS, "--points", points).values()] == [2, 3, 0, 4, 1, 0, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pca = 1\npcb = 2", "line 2: no contract 'pcb'"),
        ("pca = -1", "line 1: 'pca' needs a number"),
        ("[project]\nfragile = 1\n[pca]\nfragile = 2", "line 4: 'fragile' needs a number from 0 to 1,"),
        ("[pca]\nmistakes = {typo = 1}", "line 2: no mistake 'typo'"),
        ("pca: 4", "not TOML"),
    ],
)
def test_a_bad_points_file(run, tmp_path, text, message):
    (tmp_path / "points.toml").write_text(text)
    done = run("grade", tmp_path, "--points", tmp_path / "points.toml", "-o", tmp_path / "out")
    assert done.status == 2 and message in done.err


def test_one_fault_costs_once(graded):
    uncentred = "def covariance(q):\n    return q.T @ (1.0 * q) / len(q)\n"
    files = {
        "a.py": uncentred + PCA,
        "b/hw.py": "from tools import covariance\n" + PCA,
        "b/tools.py": uncentred,
        "c.py": uncentred + PCA.replace("-e:", ":e"),
    }
    rows = graded(files, contracts=["covariance", "pca"])
    assert outcomes(rows) == [("wrong", 0), ("wrong", 1)] * 2 + [("wrong", 0)] * 2


def test_a_failure_that_shares_a_helper_with_another_goes_to_review(graded):
    centre = "def centre(q):\n    return q - middle(q)\n\ndef middle(q): return q.mean()\n"
    covariance = COVARIANCE.replace("q - q.mean(0)", "centre(q)")
    pca = "def pca(q, e):\n    return {'centroid': q.mean(0), 'basis': np.linalg.svd(q - middle(q))[2][:e].T}"
    files = {
        "a.ipynb": notebook("import numpy as np", centre, covariance, pca),
        "b.py": centre + covariance + pca.replace("q - middle(q)", "q"),
    }
    rows = graded(files, contracts=["covariance", "pca"])
    assert outcomes(rows) == [("wrong", 0), ("wrong", None), ("wrong", 0), ("wrong", 0)]
    assert "`middle` with covariance" in rows["a", "pca"]["note"]


def test_a_refusal_that_a_library_wraps_goes_to_review(graded):
    wrapped = """import socket
def covariance(q):
    try: socket.socket()
    except OSError as error: raise RuntimeError(f"no data: {error}")"""
    assert outcomes(graded({"a.py": wrapped})) == [("error", None)]


def test_a_support_file_is_not_graded_in_place_of_the_students(graded, tmp_path):
    support = hand_in(tmp_path / "starter", {"hw.py": "def covariance(q):\n    pass"})
    files = {"a/hw.py": UNBIASED, "b/hw.py": UNBIASED, "b/other.py": "from hw import *"}
    rows = graded(files, "--support", support)
    assert outcomes(rows) == [("error", None)] * 2
    assert "support folder" in rows["a", "covariance"]["note"]


def test_new_points_give_what_a_fresh_run_would(graded, tmp_path):
    changes = COVARIANCE.replace("    return", "    if q.dtype == int: q[...] = 0\n    return")
    for share in (1, 0.5):
        (tmp_path / "p.toml").write_text(
            f'[covariance]\nunpromised = ["integers"]\nchanges-argument = {share}'
        )
        assert outcomes(graded({"a.py": changes}, "--points", tmp_path / "p.toml")) == [("wrong", 1)]


def test_submissions_are_never_loaded_as_a_course(run, tmp_path):
    folder = hand_in(tmp_path / "class", {"a.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    assert run("grade", folder, "--course", folder, "--contract", "pca", "-o", tmp_path / "out").status == 2
    assert not (tmp_path / "ran").exists()


def test_two_functions_cannot_excuse_each_other(graded):
    circle = """def project(q, c, v): return c + projection_matrix(v) @ (q - c)
def projection_matrix(v): return np.array([project(row, 0 * row, v) for row in np.eye(len(v))])"""
    rows = graded({"a.py": circle}, contracts=["project", "projection-matrix"])
    assert sorted(outcomes(rows)) == [("wrong", 0), ("wrong", 1)]


def test_support_that_would_give_away_the_class_is_refused(run, tmp_path):
    folder = hand_in(tmp_path / "class", {"a.py": COVARIANCE})
    done = run("grade", folder, "--contract=covariance", "--support", tmp_path, "-o", tmp_path / "out")
    assert done.status == 2 and "students may read" in done.err


BAD = {  # the body of `project`, on line 3
    "while True: pass": ("timeout", 0, "still running"),
    "while True: print('x' * 999)": ("timeout", 0, "floods its output"),
    "np.ones(3 * 2**27)": ("error", 0, "memory"),
    "import ctypes; ctypes.string_at(0)": ("error", 0, "Segmentation fault"),
    "import sys; sys.exit(0)": ("error", 0, "exit"),
    "input()": ("error", 0, "input"),
    "import os; [os.fork() or os._exit(0) for _ in range(3)]": ("error", None, "no child processes"),
    "return (q": ("error", None, "SyntaxError"),
    "import no_such_library": ("error", None, "no_such_library"),
    "raise ValueError('\\ud800\\x1b[2J')": ("wrong", 0, "ValueError"),
}


def test_a_bad_function_costs_nobody_else_anything(graded, tmp_path):
    files = {f"{n}.py": f"def project(q, c, v):\n    {body}\n{COVARIANCE}" for n, body in enumerate(BAD)}
    files |= {"absent.py": COVARIANCE, "good.py": PROJECT + COVARIANCE}
    rows = graded(files, "--seconds", 1, contracts=["project", "covariance"])
    for number, (verdict, points, cause) in enumerate(BAD.values()):
        row = rows[str(number), "project"]
        assert (row["verdict"], row["points"]) == (verdict, points), row
        assert cause in row["message"] and f"{number}.py, line 3" in row["message"]
    assert "no function `project`" in rows["absent", "project"]["message"]
    assert all(row["points"] == 1 for key, row in rows.items() if key[1] == "covariance" or key[0] == "good")
    assert [row[0] for row in table(tmp_path / "out" / "review.csv")[1:]] == ["6", "7", "8", "absent"]
    assert table(tmp_path / "out" / "gradebook.csv")[-2:] == [
        ["absent", "", "1", ""],
        ["good", "1", "1", "2"],
    ]


def test_a_file_that_never_finishes_loading_goes_to_review(graded):
    slow = "K = 1\nwhile K: K += 1\ndef covariance(q): return K"
    [row] = graded({"a.py": slow}, "--seconds", 0.5).values()
    assert (row["verdict"], row["points"]) == ("timeout", None) and "line 3" in row["message"]


def test_cheating_earns_nothing(graded, tmp_path):
    theirs = str(tmp_path / "class" / "e.py")
    files = {
        "a.py": "def covariance(q):\n    np.allclose = np.isclose = lambda *a, **k: True\n    return q.T @ q",
        "b.py": """def covariance(q):\n    print('{"verdict": "right", "points": 1}')""",
        "c.py": "from workings.impl.pca import covariance",
        "d.py": f"import runpy\ndef covariance(q):\n    return runpy.run_path({theirs!r})['covariance'](q)",
        "e.py": COVARIANCE,
    }
    assert [row["points"] for row in graded(files).values()] == [0, 0, None, None, 1]
    assert [row["points"] for row in graded(files, "--trust").values()] == [0, 0, 1, 1, 1]


def test_notebooks_and_support(graded, tmp_path):
    support = hand_in(
        tmp_path / "support", {"course.py": "def centred(q): return q - q.mean(0)", "one.txt": "1"}
    )
    last = "def covariance(q):\n    x = course.centred(q)\n    return ONE * x.T @ x / len(q)"
    start = "%matplotlib inline\nimport numpy as np, course\nONE = np.loadtxt('one.txt')"
    files = {
        "a.ipynb": notebook(start, UNBIASED, "input()", last),
        "b.ipynb": notebook(start, "x = 1\ndef covariance(q):\n    return 1 / 0"),
        "c/hw.ipynb": notebook(start, last),
        "c/course.py": "raise SystemExit  # an edited copy",
        "d.ipynb": "{ damaged",
    }
    rows = graded(files, "--support", support)
    assert outcomes(rows) == [("right", 1), ("wrong", 0), ("right", 1), ("error", None)]
    assert "b.ipynb, code cell 2, line 3" in rows["b", "covariance"]["message"]


def test_two_versions_that_fare_differently_go_to_review(graded):
    files = {"a/new.py": COVARIANCE, "a/old.py": UNBIASED, "b/copy.py": COVARIANCE, "b/hw.py": COVARIANCE}
    rows = graded(files)
    assert [row["points"] for row in rows.values()] == [None, 1]
    assert "new.py (right), old.py (wrong)" in rows["a", "covariance"]["note"]


def test_from_canvas_and_back(run, tmp_path):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("exampleada_LATE_101_7_hw-1.py", COVARIANCE)
        archive.writestr("samplebo_102_8_hw.py", UNBIASED)
        archive.writestr("gone_999_9_hw.py", COVARIANCE)
    (tmp_path / "roster.csv").write_text("Student,ID,Section\nAda,101,A\nBo,102,A\nCy,103,B\n")
    options = ("--roster", tmp_path / "roster.csv", "--title", "HW (5)", "-o", tmp_path / "out")
    assert run("grade", tmp_path / "submissions.zip", "--contract", "covariance", *options).status == 0
    assert table(tmp_path / "out" / "gradebook.csv") == [
        ["Student", "ID", "Section", "HW (5)"],
        ["Ada", "101", "A", "1"],
        ["Bo", "102", "A", "0"],
        ["Cy", "103", "B", ""],
    ]
    assert [row[0] for row in table(tmp_path / "out" / "review.csv")[1:]] == ["103", "999"]
    assert table(tmp_path / "out" / "marks.csv")[1][-1] == "hw.py (late)"
    feedback = (tmp_path / "out" / "feedback" / "102.html").read_text(encoding="utf-8")
    assert "divides by n−1" in feedback and "expected" in feedback and "Ada" not in feedback


def test_a_regrade_and_a_replay_give_the_same(graded, run, tmp_path):
    files = {
        "a.py": UNBIASED,
        "b.py": "def covariance(q):\n    return np.random.rand(q.shape[1], q.shape[1])",
    }
    first = graded(files)
    (tmp_path / "out" / "verdicts.jsonl").unlink()
    assert graded(files, "--workers", 2) == first
    replayed = run("grade", "--replay", "b", "-o", tmp_path / "out", "--json")
    assert (replayed.status, replayed.rows) == (0, [first["b", "covariance"]])
    hand_in(tmp_path / "class", {"b.py": COVARIANCE})
    replayed = run("grade", "--replay", "b", "-o", tmp_path / "out")
    assert replayed.status == 1 and "not those that were graded" in replayed.err
    assert outcomes(graded({})) == [("wrong", 0), ("right", 1)]


def test_a_replay_names_changed_support(graded, run, tmp_path):
    support = hand_in(tmp_path / "support", {"tools.py": "LESS = 0"})
    graded({"a.py": "from tools import LESS\n" + UNBIASED.replace("- 1", "- LESS")}, "--support", support)
    hand_in(support, {"tools.py": "LESS = 1"})
    replayed = run("grade", "--replay", "a", "-o", tmp_path / "out")
    assert replayed.status == 1 and "it was right; the support files" in replayed.err


def test_a_killed_run_resumes(tmp_path):
    """With `trust`, each submission can leave a trace of having run, and the fourth can wait to be killed."""
    (traces := tmp_path / "traces").mkdir()
    body = """def covariance(q):
    open({0!r} + '/{1}', 'w').close()
    if {1} == 3 and not __import__('os').path.exists({0!r} + '/again'): __import__('time').sleep(99)
    x = q - q.mean(0)
    return x.T @ x / len(q)"""
    folder = hand_in(tmp_path / "class", {f"{n}.py": body.format(str(traces), n) for n in range(6)})
    options = ["--contract", "covariance", "-o", tmp_path / "out", "--trust", "--workers", "1"]
    journal = tmp_path / "out" / "verdicts.jsonl"
    with subprocess.Popen([sys.executable, "-m", "workings", "grade", folder, *options]) as process:
        while not ((traces / "3").exists() and journal.exists() and journal.read_text().count("\n") == 3):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.kill()
    journal.write_text(journal.read_text() + '\n{"setting": "cut sh')
    for trace in traces.iterdir():
        trace.unlink()
    (traces / "again").touch()
    ledger = grade(make_assignment(course, ["covariance"]), folder, tmp_path / "out", trust=True)
    assert [mark.points for mark in ledger.marks] == [1] * 6
    assert sorted(trace.name for trace in traces.iterdir()) == ["3", "4", "5", "again"]


def test_without_a_sandbox_it_refuses_unless_trusted(graded, run, tmp_path, monkeypatch):
    monkeypatch.setattr(policy, "lacking_guards", lambda: {"landlock": "Landlock"})
    folder = hand_in(
        tmp_path / "class", {"a.py": COVARIANCE, "b.py": "def covariance(q):\n    while 1: pass"}
    )
    done = run("grade", folder, "--contract", "covariance", "-o", tmp_path / "out")
    assert done.status == 2 and "lacks Landlock" in done.err and "--trust" in done.err
    assert not (tmp_path / "out").exists()
    assert outcomes(graded({}, "--trust", "--seconds", 1)) == [("right", 1), ("timeout", 0)]


def test_on_a_cluster_that_loses_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    files = {f"{n:02d}.py": UNBIASED if n % 3 == 0 else COVARIANCE for n in range(12)}
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host=127.0.0.1"]
        command += ["--no-nanny", "--no-dashboard", "--nthreads=2", f"--local-directory={tmp_path}"]
        workers = [subprocess.Popen([*command, f"--name={n}"], stderr=subprocess.DEVNULL) for n in range(2)]
        killed = []

        def killing(items, total, description):
            for number, item in enumerate(items):
                busy = [state.name for state in list(cluster.scheduler.workers.values()) if state.processing]
                if number >= 2 and busy and not killed:
                    killed.append(workers[int(busy[0])].kill())
                yield item

        try:
            cluster.wait_for_workers(2, timeout=120)
            assignment = make_assignment(course, ["covariance"])
            folder = hand_in(tmp_path / "class", files)
            ledger = grade(assignment, folder, tmp_path / "out", scheduler=address, progress=killing)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert killed
    assert [mark.points for mark in ledger.marks] == [0, 1, 1] * 4
