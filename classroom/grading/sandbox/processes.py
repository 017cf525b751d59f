"""Starts a fresh process for each function that is judged, and ends it."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from multiprocessing.util import Finalize
from pathlib import Path
from typing import IO, NamedTuple

from ....algebra.errors import InputError
from .policy import PACKAGE, Policy, library_folders
from .scratch import Scratch, scratch_folder

# The package is found by its path, and is never on `sys.path`.
_START = """
import sys, runpy, importlib.util as util
spec = util.spec_from_file_location("workings", sys.argv[1])
sys.modules["workings"] = util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["workings"])
runpy.run_module(sys.argv[2], run_name="__main__")
"""
FORKS = sys.platform == "linux"
_PER_THREAD = threading.local()
_KEPT_VARIABLES = ("LD_LIBRARY_PATH", "SYSTEMROOT")
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Process(NamedTuple):
    id: int
    scratch: Scratch
    requests: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], object]  # from any thread; it frees whoever waits on the streams


@contextmanager
def started(policy: Policy, files: Mapping[str, bytes]) -> Iterator[Process]:
    """A process that runs `serve` in a scratch folder that holds these files, and the support files."""
    with scratch_folder(files, policy.support) as scratch:
        start = _server(policy).forked if FORKS else spawned
        with start(scratch) as process:
            yield process


@contextmanager
def spawned(scratch: Scratch) -> Iterator[Process]:
    """With no guard and no fork: for macOS and Windows."""
    pipe = subprocess.PIPE
    child = _python("workings.checking.running.worker", stdin=pipe, stdout=pipe, cwd=scratch.path)
    assert child.stdin and child.stdout

    def kill() -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()

    try:
        yield Process(child.pid, scratch, child.stdin, child.stdout, kill)
    finally:
        kill()
        _close(child.stdin, child.stdout)
        child.wait()


class _Server:
    """The grader's end of one fork server, which has one child at a time."""

    def __init__(self, policy: Policy) -> None:
        policy.require_sandbox()
        self.control, theirs = socket.socketpair()
        with theirs:
            self.process = _python(f"{__package__}.server", stdin=theirs, stdout=subprocess.DEVNULL, cwd="/")
        self.lines = self.control.makefile("rb")
        # Unlike atexit, this runs in a pool's worker too.
        Finalize(self, _end_server, (self.control, self.lines, self.process), exitpriority=0)
        self.control.sendall(json.dumps(policy.rules(Path(tempfile.gettempdir()))).encode() + b"\n")
        _expect(self.lines, b"ready")

    @contextmanager
    def forked(self, scratch: Scratch) -> Iterator[Process]:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.control, [bytes(scratch.path)], [theirs.fileno()])
        requests, replies = ours.makefile("wb"), ours.makefile("rb")
        try:
            child = self.lines.readline()
            _expect(replies, b"confined")
            yield Process(int(child), scratch, requests, replies, lambda: ours.shutdown(socket.SHUT_RDWR))
        finally:
            self.control.sendall(b"x")
            self.lines.readline()
            _close(requests, replies, ours)


def _end_server(control: socket.socket, lines: IO[bytes], process: subprocess.Popen[bytes]) -> None:
    control.shutdown(socket.SHUT_RDWR)
    _close(lines, control)
    process.wait()


def _server(policy: Policy) -> _Server:
    """Each thread of each worker keeps its own, for its last few policies."""
    servers = vars(_PER_THREAD).setdefault(str(os.getpid()), lru_cache(4)(_Server))
    if servers(policy).process.poll() is not None:
        servers.cache_clear()
    return servers(policy)


def _python(module: str, **streams: object) -> subprocess.Popen[bytes]:
    """A new interpreter, with nothing of this one's memory, environment or terminal."""
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environment |= dict.fromkeys(_ONE_THREAD, "1") | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    environment["LOGNAME"] = "student"  # or `getpass` reads the system's list of users, which is closed
    environment["MALLOC_ARENA_MAX"] = "1"  # or each thread reserves 64 MB of the memory limit
    environment["PYTHONPATH"] = os.pathsep.join(map(str, library_folders()))
    command = [sys.executable, "-S", "-P", "-c", _START, PACKAGE / "__init__.py", module]
    return subprocess.Popen(command, env=environment, start_new_session=True, **streams)  # pyright: ignore


def _expect(lines: IO[bytes], word: bytes) -> None:
    if (line := lines.readline().strip()) != word:
        raise InputError(f"the sandbox did not start: {line.decode(errors='replace') or 'its process ended'}")


def _close(*streams: IO[bytes] | socket.socket) -> None:
    for stream in streams:
        with suppress(OSError):  # with unsent bytes, and nobody to read them
            stream.close()
