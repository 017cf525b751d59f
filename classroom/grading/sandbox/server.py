"""The fork server. It holds NumPy and the loader, and never sees a submission or an expected value.

For each request it forks a child that confines itself, and only then reads from the grader.
"""

import gc
import json
import os
import pwd
import resource
import shutil
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from ....checking.running.worker import serve
from . import kernel, landlock, seccomp

_EXPLAINED = {
    "os.fork": "child processes",
    "subprocess.Popen": "child processes",
    "socket.__new__": "network",
    "socket.getaddrinfo": "network",
}


def main() -> None:
    """Standard input is a socket to the grader. When that closes, this and its child end."""
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with control.makefile("rb") as lines:
        rules = json.loads(lines.readline())
    calls = seccomp.Filter() if rules["seccomp"] else None
    for part in ("fft", "linalg", "random", "typing"):
        import_module(f"numpy.{part}")
    gc.freeze()  # or each child's collector would copy every page
    control.sendall(b"ready\n")
    scratch = b""
    with suppress(ConnectionError):
        while (request := socket.recv_fds(control, 4096, 1))[0]:
            scratch, [channel], *_ = request
            if not (child := os.fork()):
                _run_child(channel, os.fsdecode(scratch), rules, calls)
            os.close(channel)
            _attend(child, control)
    shutil.rmtree(scratch, ignore_errors=True)  # it is still there only if the grader was killed


def _attend(child: int, control: socket.socket) -> None:
    """Ends the child when the grader says so, or is gone. Until then its id can be nobody else's."""
    try:
        control.sendall(b"%d\n" % child)
        control.recv(1)
    finally:
        os.kill(child, signal.SIGKILL)
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)
    control.sendall(b"ended\n")


def _run_child(channel: int, scratch: str, rules: dict[str, Any], calls: seccomp.Filter | None) -> NoReturn:
    leave = os._exit
    try:
        requests, replies = open(channel, "rb"), open(channel, "wb", closefd=False)  # noqa: SIM115
        try:
            _confine(channel, scratch, rules, calls)
        except Exception as error:
            os.write(channel, f"{error}\n".encode())
            raise
        os.write(channel, b"confined\n")
        serve(requests, replies)
    finally:
        leave(0)


def _confine(channel: int, scratch: str, rules: dict[str, Any], calls: seccomp.Filter | None) -> None:
    os.setsid()
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    os.closerange(3, channel)
    os.closerange(channel + 1, 256)
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb") as score:
        score.write(b"1000")  # if the machine runs out of memory, this goes first
    for name, most in rules["limits"].items():
        _lower_limit(getattr(resource, name), most)
    if rules["user"]:
        _become(pwd.getpwnam(rules["user"]))
    if rules["landlock"] or calls:
        kernel.drop_privileges()
    kernel.die_with_parent()
    if rules["landlock"]:
        landlock.restrict(rules["readable"], rules["listable"], [scratch, os.devnull])
    if calls:
        calls.install()
        sys.addaudithook(_explain_refusal)
        os._exit = sys.exit  # which leaves a line to report


def _lower_limit(kind: int, most: int) -> None:
    hard = resource.getrlimit(kind)[1]
    most = most if hard == resource.RLIM_INFINITY else min(most, hard)
    resource.setrlimit(kind, (most, most))


def _become(user: pwd.struct_passwd) -> None:
    os.chown(".", user.pw_uid, user.pw_gid)
    os.setgroups([])
    os.setgid(user.pw_gid)
    os.setuid(user.pw_uid)


def _explain_refusal(event: str, arguments: object) -> None:
    """No guard: the kernel refuses these anyway, in words that would puzzle a student."""
    if event in _EXPLAINED:
        raise PermissionError(f"the sandbox allows no {_EXPLAINED[event]}")


if __name__ == "__main__":
    main()
