"""What `workings check` catches beside a fixed test and a plain Hypothesis test, and what it costs."""

import csv
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pkgutil import resolve_name
from runpy import run_path
from statistics import median

import numpy as np
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from timing import CASES, duration, import_the_three, section, side_by_side, workings

from workings.checking import Battery, Contract, judge
from workings.checking.running.calling import in_process
from workings.properties.checks import check, contract_named

Function = Callable[..., object]
SEEDS = range(3)


def _warp(rows: np.ndarray) -> np.ndarray:
    return np.vstack([rows, [0, 0, 1]])


def _covariances(factors: np.ndarray) -> np.ndarray:
    return factors @ factors.swapaxes(1, 2) + np.eye(factors.shape[1])


# Each contract's arguments, from a source of arrays `a` and sizes n and d.
INPUTS = {
    "project": lambda a, n, d: (a(d), a(d), a(d)),
    "pca": lambda a, n, d: (a(n + d, d), d - 1),
    "covariance": lambda a, n, d: (a(n, d),),
    "gaussian-classify": lambda a, n, d: (a(n, d), a(3, d), _covariances(a(3, d, d))),
    "affine-fit": lambda a, n, d: (a(n + 1, 2), a(n + 1, 2)),
    "ic-update": lambda a, n, d: (_warp(a(2, 3)), _warp(a(2, 3))),
    "correlation-filter": lambda a, n, d: (a(n, d), a(n, d), 0.1),
    "cross-fade": lambda a, n, d: (a(n, d), a(n, d), 0.25),
}
# The assumptions without which a right function would fail.
WELL_POSED = {
    "project": lambda q, c, v: v @ v > 1e-2,
    "pca": lambda q, e: np.diff(np.linalg.eigvalsh(np.cov(q.T)))[0] > 1e-2,
    "gaussian-classify": lambda x, means, covs: len(np.unique(means.round(1), axis=0)) == 3,
    "affine-fit": lambda points, flow: np.linalg.eigvalsh(np.cov(points.T))[0] > 1e-2,
    "ic-update": lambda M, dM: abs(np.linalg.det(dM)) > 1e-2,
}


def _agrees(contract: Contract, function: Function, arguments: tuple, any_basis: bool) -> bool:
    expected = resolve_name(contract.reference)(*arguments)
    try:
        got = function(*(np.copy(a) if np.ndim(a) else a for a in arguments))
        if contract.name == "pca":
            view = (lambda V: V @ V.T) if any_basis else np.abs
            got, expected = (np.append(r["centroid"], view(r["basis"])) for r in (got, expected))
        return np.allclose(got, expected, atol=1e-6)
    except Exception:
        return False


def fixed_test(contract: Contract, function: Function) -> bool:
    rng = np.random.default_rng(0)
    return _agrees(
        contract, function, INPUTS[contract.name](lambda *shape: rng.normal(size=shape), 10, 3), False
    )


def plain_hypothesis_test(contract: Contract, function: Function) -> bool:
    @settings(derandomize=True, deadline=None, database=None, phases=[Phase.generate])
    @given(st.data(), st.integers(2, 8), st.integers(2, 4))
    def holds(data: st.DataObject, n: int, d: int) -> None:
        entries = st.floats(-10, 10)
        arguments = INPUTS[contract.name](
            lambda *shape: data.draw(arrays(float, shape, elements=entries)), n, d
        )
        assume(WELL_POSED.get(contract.name, lambda *_: True)(*arguments))
        assert _agrees(contract, function, arguments, True)

    try:
        holds()
    except AssertionError:
        return False
    return True


def labelled_files() -> Iterator[tuple[Contract, str, bool]]:
    with open(CASES / "code" / "labels.tsv", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            yield (
                contract_named(row["contract"]),
                str(CASES / "code" / row["file"]),
                row["verdict"] == "right",
            )


def detection() -> None:
    files = [
        (contract, run_path(path)[contract.function], right) for contract, path, right in labelled_files()
    ]
    written = run_path(str(CASES.parent / "checking" / "corpus.py"))["written"]()
    fresh = [
        (contract, function, right) for contract, _, right, function in written if contract.name in INPUTS
    ]
    rows = []
    for name, functions in (("tests/cases/code", files), ("tests/checking/implementations.txt", fresh)):
        labels = Counter(right for *_, right in functions)
        tests = [[fixed_test], [plain_hypothesis_test], [partial(check, seed=seed) for seed in SEEDS]]
        failed = [
            [Counter(right for c, f, right in functions if not test(c, f)) for test in runs] for runs in tests
        ]
        rows.append(
            [name, f"Wrong caught, of {labels[False]}", *(min(n[False] for n in runs) for runs in failed)]
        )
        rows.append(
            [name, f"Right failed, of {labels[True]}", *(max(n[True] for n in runs) for runs in failed)]
        )
    section(
        "Checking code: what is caught",
        "The fixed test compares with our implementation on one random input, by"
        " `allclose`. The plain Hypothesis test"
        f" does so on 100 small float inputs. Ours is the worst of {len(SEEDS)} seeds."
        " Both sets are model-labelled,"
        " and were in view while the contracts were written.",
        ["Functions", "", "Fixed test", "Plain Hypothesis test", "Ours"],
        rows,
    )


def speed() -> None:
    files = list(labelled_files())
    jobs = [workings("check", contract.name, path) for contract, path, _ in files]
    runs, baselines = zip(*(side_by_side(job, import_the_three, rounds=1) for job in jobs), strict=True)
    baseline = median(baselines)
    rows = [
        ["Importing NumPy, SymPy and Hypothesis", duration(baseline), "1"],
        *(
            [f"`workings check`, {name} of {len(runs)} files", duration(t), f"{t / baseline:.2f}"]
            for name, t in (("median", median(runs)), ("slowest", max(runs)))
        ),
    ]
    contracts = [contract_named(name) for name in ("project", "covariance", "pca")]
    batteries = [Battery(contract) for contract in contracts]
    start = time.process_time()
    for _ in range(20):
        for battery in batteries:
            assert judge(battery, partial(in_process, resolve_name(battery.contract.reference)))
    rows.append(
        [
            "Judging `project`, `covariance` and `pca` in process, inputs made (CPU)",
            duration((time.process_time() - start) / 20),
            "",
        ]
    )
    section(
        "Checking code: time",
        "Whole processes, taking turns. The target is a ratio of at most 3 at the median.",
        ["Job", "Time", "Ratio"],
        rows,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    detection()
    speed()
