"""Spreads posing and typesetting over processes, once there is enough of it to repay their start."""

import gc
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, Self, TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]

_MANY = 100  # so many tasks are small ones, and go out several at a time
_TASKS_AT_A_TIME = 8
_OBJECTS_BETWEEN_SWEEPS = 50_000  # terms hold no cycles, and the default spends a tenth of the time looking


class Workers:
    def __init__(self, count: int = 1, progress: Progress | None = None, worth_sharing: int = 48) -> None:
        """Processes are started only once there are `worth_sharing` tasks at a time."""
        self._count, self._progress, self._worth_sharing = count, progress, worth_sharing
        self._pool: ProcessPoolExecutor | None = None

    def map(self, work: Callable[[Task], Outcome], tasks: Sequence[Task], description: str) -> list[Outcome]:
        if len(tasks) >= self._worth_sharing and self._count > 1 and self._pool is None:
            spawn = get_context("spawn")  # Typst's threads forbid fork
            self._pool = ProcessPoolExecutor(self._count, spawn, gc.set_threshold, (_OBJECTS_BETWEEN_SWEEPS,))
        chunk = _TASKS_AT_A_TIME if len(tasks) >= _MANY else 1
        outcomes = self._pool.map(work, tasks, chunksize=chunk) if self._pool else map(work, tasks)
        return list(self._progress(outcomes, len(tasks), description) if self._progress else outcomes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
