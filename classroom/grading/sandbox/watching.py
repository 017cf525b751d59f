"""Enforces, from outside, the limits that code could evade from inside or that the kernel does not have."""

import re
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ....checking.running.calls import Call, Outcome, Source, StandIns, Stopped
from ....checking.running.worker import Remote
from .policy import MOST_FILE_BYTES, MOST_FILES, MOST_THREADS
from .processes import Process

GRACE = 2.0  # seconds in which the process may report its own timeout, with the line
INTERVAL = 0.05
MOST_WRITTEN = 8 * MOST_FILE_BYTES  # in all, since a file that is deleted but still open takes room too
FLOOD_BYTES, HOG_KILOBYTES = 1_000_000, 300_000  # these only explain a timeout


class Watched:
    """A `Caller` for a function in a process. Once `ended`, the process is of no more use."""

    def __init__(self, process: Process, source: Source, seconds: float, stand_ins: StandIns) -> None:
        self._process, self._seconds = process, seconds
        self._remote = Remote(source, process.requests, process.replies, seconds, stand_ins)
        self._breach: Stopped | None = None
        self._printed = self._kilobytes = 0

    @property
    def ended(self) -> bool:
        return self._remote.ended or self._breach is not None

    def __call__(self, calls: Sequence[Call]) -> list[Outcome]:
        answered = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(answered,), daemon=True)
        watcher.start()
        try:
            return self._remote(calls)
        except Stopped as stop:
            if self._breach:
                raise replace(self._breach, file=stop.file, line=stop.line, during=stop.during) from None
            if stop.verdict == "timeout":
                stop.cause += ", and floods its output" * (self._printed > FLOOD_BYTES)
                stop.cause += ", and hogs memory" * (self._kilobytes > HOG_KILOBYTES)
            raise
        finally:
            answered.set()
            watcher.join()

    def _watch(self, answered: threading.Event) -> None:
        deadline = time.monotonic() + self._seconds + GRACE
        while not answered.wait(INTERVAL):
            self._printed = max(self._printed, self._figure("io", "wchar"))
            self._kilobytes = max(self._kilobytes, self._figure("status", "VmRSS"))
            if time.monotonic() > deadline:
                self._breach = Stopped("timeout", f"the function is still running after {self._seconds:g} s")
            elif self._figure("status", "Threads") > MOST_THREADS:
                self._breach = Stopped("error", f"the function starts more than {MOST_THREADS} threads")
            elif self._process.scratch.is_overfull() or self._figure("io", "write_bytes") > MOST_WRITTEN:
                limit = f"{MOST_FILES} files or {MOST_FILE_BYTES >> 20} MB"
                self._breach = Stopped("error", f"the function writes more than {limit}")
            if self._breach:
                self._process.kill()
                return

    def _figure(self, file: str, name: str) -> int:
        """0 where the system does not say."""
        try:
            text = Path(f"/proc/{self._process.id}/{file}").read_bytes()
        except OSError:
            return 0
        found = re.search(rb"(?m)^%b:\s*(\d+)" % name.encode(), text)
        return int(found[1]) if found else 0
