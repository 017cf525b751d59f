"""Mutates impl/ with mutmut, and counts the mutants that the contracts kill.

    python benchmarks/slow/mutation.py [CONTRACT ...]

Needs `pip install mutmut`, and a POSIX system. Survivors are listed on standard error.
"""

import ast
import difflib
import multiprocessing
import os
import resource
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from runpy import run_path
from tempfile import TemporaryDirectory
from types import FunctionType

import numpy as np

from workings.checking.checks import battery_for
from workings.checking.comparing import Malformed, conformed, distance
from workings.checking.contracts import Contract
from workings.checking.faults import faults_of
from workings.checking.running.calling import in_process, outcomes
from workings.checking.running.calls import Outcome, Source, Stopped
from workings.checking.running.loading import Loader
from workings.problems import course

section = run_path(str(Path(__file__).parents[1] / "timing.py"))["section"]
OTHER_SEEDS = (1, 2, 3, 4)
KILLED, CHANGED, SAME = 10, 11, 12  # a trial's exit statuses


def reached(contract: Contract) -> set[FunctionType]:
    """The functions of impl/ that the reference runs."""
    found = set()

    def note(frame, event, _) -> None:  # noqa: ANN001
        function = frame.f_globals.get(frame.f_code.co_name)
        if isinstance(function, FunctionType) and function.__module__.startswith("workings.impl"):
            found.add(function)

    calls, reference = (
        [case.call for case in battery_for(contract, 0).cases],
        resolve_name(contract.reference),
    )
    sys.setprofile(note)
    in_process(reference, calls)
    sys.setprofile(None)
    return found


def mutants(function: FunctionType) -> Iterator[tuple[str, str]]:
    """Each as its source, and the line that differs."""
    text = Path(function.__code__.co_filename).read_text(encoding="utf-8")
    [node] = [node for node in ast.parse(text).body if getattr(node, "name", "") == function.__name__]
    original = ast.get_source_segment(text, node)
    with TemporaryDirectory() as folder, chdir(folder):
        Path("src").mkdir()  # mutmut looks for a project when it reads its settings
        from mutmut.mutation.file_mutation import create_mutations, deep_replace

        module, mutations, *_ = create_mutations("mutated.py", original)
    for mutation in mutations:
        source = deep_replace(module, mutation.original_node, mutation.mutated_node).code
        changes = (
            line for line in difflib.ndiff(original.splitlines(), source.splitlines()) if line[0] in "+-"
        )
        yield source, "\n".join(changes)


@cache
def originals(contract: Contract, seed: int) -> list[Outcome]:
    return in_process(
        resolve_name(contract.reference), [case.call for case in battery_for(contract, seed).cases]
    )


def differs(mutated: Outcome, original: Outcome, noise: float) -> bool:
    """Compares two outputs. The contract's own judgement has no part in it."""
    try:
        gap = distance(conformed(mutated.value, original.value, []), original.value)
    except Malformed:
        return True
    return bool(mutated.changed) or not gap <= max(1e-9, 1000 * noise)


def trial(function: FunctionType, source: str, contracts: list[Contract]) -> int:
    resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30,) * 2)
    defined: dict[str, FunctionType] = {}
    exec(source, function.__globals__, defined)
    for part in ("__code__", "__defaults__", "__kwdefaults__"):
        setattr(function, part, getattr(defined[function.__name__], part))
    for seed in (0, *OTHER_SEEDS):
        for contract in contracts:
            cases = battery_for(contract, seed).cases
            got = outcomes(
                resolve_name(contract.reference), [case.call for case in cases], Loader(Source("", ""))
            )
            for case, mutated, original in zip(cases, got, originals(contract, seed), strict=True):
                if not seed and any(faults_of(contract, case, mutated)):
                    return KILLED
                if seed and differs(mutated, original, case.noise):
                    return CHANGED
    return SAME


def fate(function: FunctionType, source: str, contracts: list[Contract], seconds: int) -> int:
    """In a process of its own. One that does not end is killed, as `check` would give it `timeout`."""

    def run() -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # LAPACK prints its complaints
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
        try:
            with np.errstate(all="ignore"):
                sys.exit(trial(function, source, contracts))
        except Stopped:
            sys.exit(KILLED)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    if process.exitcode > 0 and process.exitcode not in (KILLED, CHANGED, SAME):
        raise RuntimeError(f"the trial itself failed on\n{source}")
    return KILLED if process.exitcode < 0 else process.exitcode


def main() -> None:
    chosen = [course.contracts[name] for name in sys.argv[1:]] or list(course.contracts.values())
    users: dict[FunctionType, list[Contract]] = {}
    cost = {}
    for contract in chosen:
        start = time.process_time()
        for seed in (0, *OTHER_SEEDS):
            originals(contract, seed)
        cost[contract] = time.process_time() - start
        for function in reached(contract):
            users.setdefault(function, []).append(contract)
    counts: dict[str, Counter[int]] = {}
    for function in sorted(users, key=lambda function: (function.__module__, function.__name__)):
        contracts = sorted(users[function], key=cost.get)
        for source, change in mutants(function):
            result = fate(function, source, contracts, 5 + int(3 * sum(map(cost.get, contracts))))
            counts.setdefault(function.__module__.rpartition(".")[2], Counter())[result] += 1
            if result != KILLED:
                print(
                    f"{'SURVIVED' if result == CHANGED else 'same'}: {function.__name__}\n{change}",
                    file=sys.stderr,
                )
    counts["all"] = sum(counts.values(), Counter())
    section(
        "Mutants of impl/",
        f"mutmut's mutants of every function that the references of {len(chosen)}"
        " contracts run. A mutant is killed if"
        " a contract fails it at seed 0. A survivor changes behaviour if its output"
        " differs from the original's on"
        " the inputs of four other seeds, even by another right answer. Inputs outside"
        " the hypotheses are not tried.",
        [
            "Module",
            "Mutants",
            "Same behaviour",
            "Killed",
            "Survived",
            "Killed, of those that change behaviour",
        ],
        [
            [
                name,
                n.total(),
                n[SAME],
                n[KILLED],
                n[CHANGED],
                f"{n[KILLED] / (n[KILLED] + n[CHANGED] or 1):.1%}",
            ]
            for name, n in counts.items()
        ],
    )


if __name__ == "__main__":
    main()
