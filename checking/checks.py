"""Checks a function, or one in a file, against a contract."""

import ast
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Timer
from typing import Any

from ..algebra.errors import InputError, Place
from .cases import Battery
from .contracts import Contract
from .judging import judge
from .running.calling import in_process
from .running.calls import Call, Caller, Outcome, Source, Stopped
from .running.loading import is_file
from .running.worker import Remote
from .verdicts import Verdict

Target = Callable[..., Any] | str | Path
MOST_SECONDS = 86_400
GRACE = 5  # seconds after its own limit at which a worker is killed
battery_for = lru_cache(maxsize=64)(Battery)


def check(
    contract: Contract,
    function: Target,
    *,
    seed: int = 0,
    on: Sequence[Mapping[str, Any]] = (),
    adapter: str | None = None,
    support: Sequence[str | Path] = (),
    seconds: float | None = None,
) -> Verdict:
    """A function object runs in this process. "FILE[:FUNCTION]" and "module:function" run in another.

    `on` gives inputs to use in place of drawn ones.
    """
    if seconds is not None and not 0 < seconds <= MOST_SECONDS:
        raise InputError(f"the time limit must be above 0 and at most {MOST_SECONDS} seconds")
    battery = partial(Battery, contract, seed, on) if on else partial(battery_for, contract, seed)
    if callable(function):
        if adapter:
            raise InputError("an adapter is for a function in a file. Wrap a function object in a lambda")
        return judge(battery(), partial(in_process, function))
    source = source_of(function, contract.function, adapter, support)
    with _worker(source, seconds or contract.seconds) as caller:  # it starts while the battery is made
        return judge(battery(), caller)


def source_of(
    target: str | Path, default: str, adapter: str | None = None, support: Sequence[str | Path] = ()
) -> Source:
    location, _, function = str(target).rpartition(":")
    if not location or not all(part.isidentifier() for part in function.split(".")) or is_file(function):
        location, function = str(target), default
    if is_file(location) and not Path(location).is_file():
        raise InputError("no such file", Place(location))
    if not is_file(location) and (
        Path(location).is_file() or not all(map(str.isidentifier, location.split(".")))
    ):
        raise InputError("give a .py file, a .ipynb notebook, or module:function", Place(location))
    try:
        ast.parse(f"({adapter}\n)", mode="eval")
    except SyntaxError as error:
        raise InputError(f"the adapter must be one Python expression: {error.msg}") from None
    for folder in support:
        if not Path(folder).is_dir():
            raise InputError("no such folder", Place(str(folder)))
    return Source(location, function, adapter, tuple(str(Path(folder).resolve()) for folder in support))


@contextmanager
def _worker(source: Source, seconds: float) -> Iterator[Caller]:
    """A process of its own, so that a loop or a crash gets a verdict. It is no sandbox."""
    command = [sys.executable, "-P", "-B", "-m", Remote.__module__]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout
    remote = Remote(source, process.stdin, process.stdout, seconds)

    def caller(calls: Sequence[Call]) -> list[Outcome]:
        (timer := Timer(seconds + GRACE, process.kill)).start()
        try:
            return remote(calls)
        except Stopped as stop:
            if timer.finished.is_set():
                stop.verdict, stop.cause = "timeout", f"the function is still running after {seconds:g} s"
            raise
        finally:
            timer.cancel()

    try:
        yield caller
    finally:
        process.kill()
        with suppress(OSError), process:
            pass
