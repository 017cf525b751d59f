"""`derive`, for a task given as text, and `derive_all`, for a file of them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike

from ..algebra.documents import read_tasks
from ..algebra.errors import InputError, Place
from ..algebra.scope import Scope
from ..algebra.tasks import Task
from ..algebra.textfiles import read_text
from ..proof.prover import SECONDS
from .solutions import Solution
from .working import solution_of


def derive(
    task: str,
    let: Iterable[str] | str = (),
    given: Iterable[str] | str = (),
    code: str | None = None,
    seconds: float = SECONDS,
) -> Solution:
    """The closed form that a task asks for, with its checked working. `code` is numpy, torch or jax.

    >>> print(derive("solve A*x = b - x for x", ["A: matrix(n, n)", "x, b: vector(n)"]).result)
    (I + A)^-1*b
    """
    scope = Scope([let] if isinstance(let, str) else let)
    for hypothesis in [given] if isinstance(given, str) else given:
        scope.assume(hypothesis)
    return _done(scope.task(task, "task"), code, seconds)


def derive_all(
    path: str | PathLike[str], code: str | None = None, seconds: float = SECONDS
) -> Iterator[Solution]:
    """A solution for each task of a file. One that cannot be read has no result, and its `error`."""
    entries = read_tasks(read_text(path), str(path))
    if not entries:
        raise InputError("there are no tasks to do", Place(str(path)))
    for entry in entries:
        if isinstance(entry, Task):
            yield _done(entry, code, seconds)
        else:
            yield Solution(entry.name, None, remark=str(entry.error), error=entry.error)


def _done(task: Task, library: str | None, seconds: float) -> Solution:
    solution = solution_of(task, seconds)
    if library is None or solution.result is None:
        return solution
    from .code import NoCode, checked_code

    try:
        return replace(solution, code=checked_code(task, solution.result, library, seconds))
    except NoCode as cause:
        return replace(solution, remark="; ".join(filter(None, (solution.remark, str(cause)))))
