"""`workings grade` beside otter-grader, on one class of which a third is wrong. Linux only."""

import argparse
import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from timing import CASES, duration, section

FUNCTIONS = ("project", "covariance", "pca")
RIGHT = {"project": (2, 3), "covariance": (2,), "pca": (1, 4)}  # the numbers of files in tests/cases/code
WRONG = (("project", 1), ("project", 4), ("covariance", 1), ("covariance", 4), ("pca", 2), ("pca", 3))
LINE = "np.array([[0., 0, 1], [2, 0, 1], [4, 0, 1]])"
OTTER_CASES = {
    "project": [
        "np.allclose(project(np.array([1., 2]), np.zeros(2), np.array([1., 0])), [1, 0])",
        "np.allclose(project(np.array([3., 1]), np.ones(2), np.array([2., 2])), [2, 2])",
        "np.allclose(project(np.array([1., 2, 3]), np.zeros(3), np.ones(3)), [2, 2, 2])",
    ],
    "covariance": [
        "np.allclose(covariance(np.array([[0., 0], [2, 2]])), [[1, 1], [1, 1]])",
        f"np.allclose(covariance({LINE}), np.diag([8 / 3, 0, 0]))",
        "covariance(np.eye(4)[:, :3]).shape == (3, 3)",
    ],
    "pca": [
        f"np.allclose(pca({LINE}, 1)['centroid'], [2, 0, 1])",
        f"np.allclose(abs(pca({LINE}, 1)['basis']), [[1], [0], [0]])",
        "pca(np.eye(4), 2)['basis'].shape == (4, 2)",
    ],
}


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float  # of the largest process
    output: str


def measure(*command: object, folder: Path) -> Cost:
    """Counts every process that the command starts, even one that it does not wait for."""
    ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER: orphans come to us
    path = f"{Path(str(command[0])).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "OPENBLAS_NUM_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with (folder / "output").open("w") as output, (folder / "errors").open("w") as errors:
        start, cpu, kilobytes = time.perf_counter(), 0.0, 0
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, env=environment, stdout=output, stderr=errors
        )
        with suppress(ChildProcessError):
            while True:
                id, status, usage = os.wait4(-1, 0)
                cpu, kilobytes = cpu + usage.ru_utime + usage.ru_stime, max(kilobytes, usage.ru_maxrss)
                if id == process.pid and status:
                    raise RuntimeError(f"{command} failed:\n{(folder / 'errors').read_text()}")
    return Cost(cpu, time.perf_counter() - start, kilobytes / 1024, (folder / "output").read_text())


def write_class(folder: Path, count: int) -> set[tuple[str, str]]:
    """No two files are the same. Returns the students and functions that are wrong."""
    folder.mkdir()
    wrong = set()
    for number in range(count):
        student = f"student{number:04d}"
        chosen = {name: versions[number % len(versions)] for name, versions in RIGHT.items()}
        if number % 3 == 0:
            name, chosen[name] = WRONG[number // 3 % len(WRONG)]
            wrong.add((student, name))
        parts = [(CASES / "code" / f"{name}_{version}.py").read_text() for name, version in chosen.items()]
        (folder / f"{student}.py").write_text("\n\n".join([f"AUTHOR = {student!r}", *parts]))
    return wrong


def ours(folder: Path, count: int) -> tuple[Cost, str]:
    wrong = write_class(folder / f"class{count}", count)
    contracts = [f"--contract={name}" for name in FUNCTIONS]
    command = ("-m", "workings", "grade", f"class{count}", *contracts, "-o", f"marks{count}", "--json")
    cost = measure(sys.executable, *command, folder=folder)
    rows = [json.loads(line) for line in cost.output.splitlines()]
    failed = {(row["student"], row["contract"]) for row in rows if row["verdict"] != "right"}
    if len(rows) != count * len(FUNCTIONS) or failed - wrong:
        raise RuntimeError(f"right functions were failed, or rows are missing: {sorted(failed - wrong)}")
    return cost, f"{len(failed)} of {len(wrong)}"


def otter(program: str, folder: Path, submissions: list[Path]) -> tuple[Cost, str]:
    """Without Docker, which is its fastest way. Building the autograder is not counted."""
    (folder / "tests").mkdir()
    for name, checks in OTTER_CASES.items():
        cases = [{"code": f">>> import numpy as np\n>>> bool({check})\nTrue"} for check in checks]
        test = {"name": name, "points": 1, "suites": [{"cases": cases, "type": "doctest"}]}
        (folder / "tests" / f"{name}.py").write_text(f"OK_FORMAT = True\ntest = {test!r}\n")
    measure(program, "generate", "-t", "tests", "-o", "autograder.zip", folder=folder)
    measure(program, "run", "-a", "autograder.zip", submissions[0], folder=folder)  # writes its bytecode
    costs, failed = [], []
    for number, submission in enumerate(submissions):
        costs.append(measure(program, "run", "-a", "autograder.zip", "--no-logo", submission, folder=folder))
        score = sum(
            test.get("score", 0) for test in json.loads((folder / "results.json").read_text())["tests"]
        )
        failed += [number] * (score < len(FUNCTIONS) - 1e-9)
    if any(number % 3 for number in failed):
        raise RuntimeError("otter-grader failed a right submission, so it is not set up properly")
    cpu, wall, megabytes, _ = zip(*costs, strict=True)
    return Cost(sum(cpu), sum(wall), max(megabytes), ""), f"{len(failed)} of {len(submissions[::3])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--otter", default=shutil.which("otter"), help="its program, if not on PATH")
    parser.add_argument("--sample", type=int, default=18, help="how many of the class otter-grader gets")
    parser.add_argument("--large", action="store_true", help="also grade 3,000 submissions, which is slow")
    options = parser.parse_args()
    if not options.otter:
        parser.error("install otter-grader, numpy and ipykernel in an environment, and name its `otter`")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runs = [
            ("`workings grade`", count, *ours(folder, count)) for count in [100, 3000][: 1 + options.large]
        ]
        sample = sorted((folder / "class100").iterdir())[: options.sample]
        peer, caught = otter(os.path.abspath(options.otter), folder, sample)
    runs.append(("`otter run`, nine fixed cases", len(sample), peer, caught))
    section(
        "Grading a class",
        "`project`, `covariance` and `pca`, with the sandbox on; every third submission has a wrong function."
        " CPU time is that of the whole command and all its processes, set-up included. otter-grader runs"
        " once for each submission, so it gets only the first of the class. Memory is the largest process's.",
        ("Grader", "Submissions", "CPU each", "Speed-up", "Wall time", "Memory", "Wrong ones caught"),
        [
            (
                grader,
                count,
                duration(cost.cpu / count),
                f"{peer.cpu / len(sample) / (cost.cpu / count):.1f}×",
                duration(cost.wall),
                f"{cost.megabytes:.0f} MB",
                caught,
            )
            for grader, count, cost, caught in runs
        ],
    )


if __name__ == "__main__":
    main()
