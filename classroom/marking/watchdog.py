"""Examines answers in a second process, which is replaced if one answer hangs or crashes it."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from .records import Ruling, Task, review

SECONDS = 20.0  # on the clock, for one answer. The prover's own limits on work usually come long before.
_SECONDS_TO_START = 120


def examine_all(tasks: Sequence[Task], seconds: float = SECONDS) -> Iterator[Ruling]:
    """A ruling for each task, in order."""
    done = 0
    while done < len(tasks):
        for ruling in _until_trouble(tasks[done:], seconds):
            done += 1
            yield ruling


def _until_trouble(tasks: Sequence[Task], seconds: float) -> Iterator[Ruling]:
    command = [sys.executable, "-P", "-m", __name__]
    replies: SimpleQueue[Ruling | None] = SimpleQueue()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        talk = Thread(target=_talk, args=(tasks, process.stdin, process.stdout, replies), daemon=True)
        talk.start()
        try:
            ready = None
            with suppress(Empty):
                ready = replies.get(timeout=_SECONDS_TO_START)
            if ready is None:
                raise OSError("the process that examines answers did not start")
            for _ in tasks:
                try:
                    ruling = replies.get(timeout=seconds)
                except Empty:
                    yield review("undecided", f"it was not decided within {seconds:g} seconds")
                    return
                yield ruling or review("undecided", "examining it crashed, perhaps for lack of memory")
                if ruling is None:
                    return
        finally:
            process.kill()
            talk.join()


def _talk(tasks: Sequence[Task], to: IO[bytes], back: IO[bytes], replies: SimpleQueue[Ruling | None]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        with to:
            to.write(pickle.dumps(tasks))
        while True:
            replies.put(pickle.load(back))
    replies.put(None)


def _serve() -> None:
    from .examiner import examine

    def reply(ruling: Ruling) -> None:
        pickle.dump(ruling, replies)
        replies.flush()

    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the replies
    tasks = pickle.load(sys.stdin.buffer)
    reply(review("undecided", "ready"))
    for task in tasks:
        try:
            ruling = examine(task)
        except Exception as error:  # a fault of ours, or in exam.json, must not lose the other answers
            ruling = review("undecided", f"examining it failed with {type(error).__name__}: {error}")
        reply(ruling)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve()
