"""Times another process by the processor time that it uses, so that a busy machine changes nothing."""

import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from math import inf
from threading import Event, Thread
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    import psutil

INTERVAL = 0.05
# A process that waits for ever uses no processor time, so the clock is a backstop. It allows the limit,
# or the least wait if that is longer, and so many seconds more for each second of processor time.
LEAST_WAIT = 5.0
SLOWDOWN = 30


class Limit(Enum):
    PROCESSOR = "processor"
    CLOCK = "clock"
    IN_ALL = "in all"  # of either kind, on all the laps together


class Stopwatch:
    """Inside `with`, calls `stop` once if a lap takes more than `seconds`. `passed` then says by which limit.

    `inspect` is called at each look, for limits of other kinds.
    """

    def __init__(
        self,
        process_id: int,
        seconds: float,
        stop: Callable[[], object],
        inspect: Callable[[], object] = lambda: None,
        in_all: float = inf,
    ) -> None:
        self._id, self._stop, self._inspect = process_id, stop, inspect
        self.seconds, self._in_all, self._laps = seconds, in_all, 0
        self.passed: Limit | None = None
        self._done, self._thread = Event(), Thread(target=self._watch, daemon=True)

    def lap(self) -> None:
        """The process has made progress, so its time starts again."""
        self._laps += 1

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        if self._done.wait(INTERVAL):
            return  # most work is over before the first look
        self._inspect()
        import psutil

        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._id)
            lap, now = self._laps, _Reading(_processor_time(process), 0)
            first = start = now
            while not self._done.wait(INTERVAL):
                self._inspect()
                # Looks are counted in place of the clock, which runs on while we are suspended.
                now = _Reading(_processor_time(process), now.clock + INTERVAL)
                if lap != self._laps:
                    lap, start = self._laps, _Reading(_processor_time(process), now.clock)
                self.passed = now.passes(start, self.seconds) or (
                    now.passes(first, self._in_all) and Limit.IN_ALL
                )
                if self.passed:
                    self._stop()
                    return


class _Reading(NamedTuple):
    processor: float
    clock: float

    def passes(self, start: "_Reading", seconds: float) -> Limit | None:
        used = self.processor - start.processor
        if used > seconds:
            return Limit.PROCESSOR
        return Limit.CLOCK if self.clock - start.clock > max(seconds, LEAST_WAIT) + SLOWDOWN * used else None


def _processor_time(process: "psutil.Process") -> float:
    # On Windows, a virtual environment's python.exe only launches the real one.
    family = [process, *process.children()] if sys.platform == "win32" else [process]
    return sum(times.user + times.system for times in (each.cpu_times() for each in family))
