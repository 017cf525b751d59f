"""Starts a fresh process for each function that is judged, and ends it."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import lru_cache
from multiprocessing.util import Finalize
from pathlib import Path
from typing import IO

from ....algebra.errors import InputError
from ....checking.running.worker import Vanished, serve
from ....workers.children import ONE_THREAD, Child, command_for, spawn
from .policy import Policy, library_folders
from .scratch import Scratch

FORKS = sys.platform == "linux"
_PER_THREAD = threading.local()
_KEPT_VARIABLES = ("LD_LIBRARY_PATH", "SYSTEMROOT")


def started(policy: Policy, scratch: Scratch) -> AbstractContextManager[Child]:
    """A process that runs `serve` in the scratch folder. On macOS and Windows it has no guard."""
    if FORKS:
        return _server(policy).forked(scratch)
    return closing(spawn(serve, "-S", environment=_environment(), folder=scratch.path, quiet=True))


class _Server:
    """The grader's end of one fork server, which has one child at a time."""

    def __init__(self, policy: Policy) -> None:
        policy.require_sandbox()
        self.is_alive = True
        self.control, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen(
                command_for(f"{__package__}.server", "-S"),
                env=_environment(),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd="/",
                start_new_session=True,
            )
        self.lines = self.control.makefile("rb")
        # Unlike atexit, this runs in a pool's worker too.
        Finalize(self, _end_server, (self.control, self.lines, self.process), exitpriority=0)
        rules = json.dumps(policy.rules(Path(tempfile.gettempdir())))
        try:
            self.control.sendall(rules.encode() + b"\n")
            _expect(self.lines, b"ready")
        except ConnectionError:
            if self.process.wait() < 0:
                raise _killed() from None
            raise InputError("the sandbox did not start: its process ended") from None

    @contextmanager
    def forked(self, scratch: Scratch) -> Iterator[Child]:
        def kill() -> None:
            with suppress(OSError):
                ours.shutdown(socket.SHUT_RDWR)

        ours, theirs = socket.socketpair()
        requests, replies = ours.makefile("wb"), ours.makefile("rb")
        try:
            try:
                with theirs:
                    socket.send_fds(self.control, [bytes(scratch.path)], [theirs.fileno()])
                child = _line(self.lines)
                _expect(replies, b"confined")
            except ConnectionError:
                raise _killed() from None
            yield Child(int(child), requests, replies, kill, lambda: None)
        finally:
            self.is_alive = False
            with suppress(ConnectionError):
                self.control.sendall(b"x")
                self.is_alive = bool(self.lines.readline())
            _close(requests, replies, ours)


def _end_server(control: socket.socket, lines: IO[bytes], process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        control.shutdown(socket.SHUT_RDWR)
    _close(lines, control)
    process.wait()


def _server(policy: Policy) -> _Server:
    """Each thread of each worker keeps its own, for its last few policies."""
    servers = vars(_PER_THREAD).setdefault(str(os.getpid()), lru_cache(4)(_Server))
    if not servers(policy).is_alive:
        servers.cache_clear()
    return servers(policy)


def _environment() -> dict[str, str]:
    """With nothing of this process's own."""
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environment |= ONE_THREAD | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    environment["LOGNAME"] = "student"  # or `getpass` reads the system's list of users, which is closed
    environment["MALLOC_ARENA_MAX"] = "1"  # or each thread reserves 64 MB of the memory limit
    environment["PYTHONPATH"] = os.pathsep.join(map(str, library_folders()))
    return environment


def _expect(lines: IO[bytes], word: bytes) -> None:
    if (line := _line(lines)) != word:
        raise InputError(f"the sandbox did not start: {line.decode(errors='replace')}")


def _line(lines: IO[bytes]) -> bytes:
    if line := lines.readline():
        return line.strip()
    raise ConnectionError


def _killed() -> Vanished:
    return Vanished("error", "the sandbox was killed as it started")


def _close(*streams: IO[bytes] | socket.socket) -> None:
    for stream in streams:
        with suppress(OSError):  # with unsent bytes, and nobody to read them
            stream.close()
