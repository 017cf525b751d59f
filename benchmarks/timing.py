"""What the benchmarks share: timing rivals side by side, and printing a Markdown section."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median

CASES = Path(__file__).parents[1] / "tests" / "cases"
Job = Callable[[], object]


def python(*arguments: object, statuses: Sequence[int] = (0,)) -> Job:
    """A whole Python process. An unexpected exit status stops the benchmark: a crash is no result."""

    def job() -> str:
        done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, encoding="utf-8")
        if done.returncode not in statuses or "Traceback" in done.stderr:
            raise RuntimeError(f"{arguments} exited with {done.returncode}:\n{done.stderr}")
        return done.stdout

    return job


def workings(*arguments: object) -> Job:
    return python("-m", "workings", *arguments, statuses=(0, 1, 3))


import_the_three = python("-c", "import numpy, sympy, hypothesis")


def side_by_side(*jobs: Job, rounds: int = 5) -> list[float]:
    """Each job's median wall time in seconds. They take turns, so that drift hits all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def section(heading: str, method: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"## {heading}\n\n{method}\n")
    for row in (columns, ["---"] * len(columns), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()
