"""Starts a process that reads requests from one pipe and replies down another, and ends with its parent."""

import gc
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from threading import Thread
from typing import IO, NamedTuple

Serve = Callable[[IO[bytes], IO[bytes]], None]  # answers requests until they end
# Workers fill the cores already, and a library's idle threads would count as processor time.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_PR_SET_PDEATHSIG = 1
# This very copy of the package is found by its path, whatever is installed.
_START = """
import sys, importlib.util as util
spec = util.spec_from_file_location("workings", sys.argv[1])
sys.modules["workings"] = util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["workings"])
import runpy
runpy.run_module(sys.argv[2], run_name="__main__")
"""


class Child(NamedTuple):
    id: int
    requests: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], object]  # from any thread; it frees whoever waits on the streams
    wait: Callable[[], object]

    def close(self) -> None:
        self.kill()
        for stream in (self.requests, self.replies):
            with suppress(OSError):  # with unsent bytes, and nobody to read them
                stream.close()
        self.wait()


def command_for(module: str, *flags: str) -> list[str]:
    """Runs one of our modules in a new interpreter."""
    return [
        sys.executable,
        "-P",
        *flags,
        "-c",
        _START,
        str(Path(__file__).parents[1] / "__init__.py"),
        module,
    ]


def spawn(
    serve: Serve,
    *flags: str,
    environment: Mapping[str, str] | None = None,
    folder: Path | None = None,
    quiet: bool = False,
) -> Child:
    """In a new interpreter. `quiet` drops what it prints. On Linux it ends with the calling thread."""
    process = subprocess.Popen(
        [*command_for(__name__, *flags), f"{serve.__module__}:{serve.__name__}", str(os.getpid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else None,
        env={**ONE_THREAD, **(os.environ if environment is None else environment)},
        cwd=folder,
        process_group=0,
    )
    assert process.stdin and process.stdout

    def kill() -> None:
        if sys.platform == "win32":
            process.kill()
        elif process.returncode is None:
            _kill_group(process.pid)

    return Child(process.pid, process.stdin, process.stdout, kill, process.wait)


def fork(serve: Serve) -> Child:
    """In a copy of this process, which shares what has been computed. Only for Linux."""
    from multiprocessing import get_context  # which runs the copy's finalizers as it ends

    def run() -> None:
        gc.freeze()  # or the collector would copy every page
        os.setpgid(0, 0)
        end_with(parent)
        serve(open(their_requests, "rb"), open(their_replies, "wb"))  # noqa: SIM115

    parent, (their_requests, requests), (replies, their_replies) = os.getpid(), os.pipe(), os.pipe()
    (process := get_context("fork").Process(target=run)).start()
    os.close(their_requests)
    os.close(their_replies)
    assert process.pid
    return Child(process.pid, open(requests, "wb"), open(replies, "rb"), process.kill, process.join)  # noqa: SIM115


def end_with(parent: int) -> None:
    """Makes this process leave Ctrl-C to its parent, and end if the parent is killed."""

    def follow() -> None:
        import psutil

        with suppress(psutil.Error):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":  # the kernel can end even a process that is stuck in compiled code
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
        if os.getppid() != parent:
            os._exit(1)
    else:
        Thread(target=follow, daemon=True).start()


def _kill_group(leader: int) -> None:
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)


if __name__ == "__main__":
    *_, name, parent_id = sys.argv
    del sys.argv[1:]
    end_with(int(parent_id))
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a library prints stays out of the replies
    resolve_name(name)(incoming, outgoing)
