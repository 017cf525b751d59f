"""Times another process by the processor time that it uses, so that a busy machine changes nothing."""

import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from threading import Event, Thread
from typing import TYPE_CHECKING, Self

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


class Stopwatch:
    """Inside `with`, calls `stop` once if a lap takes more than `seconds`. `passed` then says by which limit.

    `inspect` sees the process at each look, for limits of other kinds.
    """

    def __init__(
        self,
        process_id: int,
        seconds: float,
        stop: Callable[[], object],
        inspect: Callable[["psutil.Process"], object] = lambda process: None,
    ) -> None:
        self._id, self._stop, self._inspect = process_id, stop, inspect
        self.seconds, self._laps = seconds, 0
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
        import psutil

        lap, start, looks = None, 0.0, 0
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._id)
            while not self._done.is_set():
                laps, now = self._laps, _processor_time(process)
                # Looks are counted in place of the clock, which runs on while we are suspended.
                lap, start, looks = (lap, start, looks + 1) if lap == laps else (laps, now, 0)
                self._inspect(process)
                if now - start > self.seconds:
                    self.passed = Limit.PROCESSOR
                elif looks * INTERVAL > max(self.seconds, LEAST_WAIT) + SLOWDOWN * (now - start):
                    self.passed = Limit.CLOCK
                if self.passed:
                    self._stop()
                    return
                self._done.wait(INTERVAL)


def _processor_time(process: "psutil.Process") -> float:
    # On Windows, a virtual environment's python.exe only launches the real one.
    family = [process, *process.children()] if sys.platform == "win32" else [process]
    return sum(times.user + times.system for times in (each.cpu_times() for each in family))
