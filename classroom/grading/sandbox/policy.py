"""What students' code may read and use up, and whether this machine can hold it to that."""

import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ....algebra.errors import InputError

PACKAGE = Path(__file__).resolve().parents[3]
MEGABYTES = 2048
MOST_THREADS = 64
MOST_FILES = 1000
MOST_FILE_BYTES = 64 * 2**20  # each file, and all of a scratch folder
_SYSTEM = (
    *("/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib", "/lib64", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


@dataclass(frozen=True)
class Policy:
    """With `trust` only the limits are kept. With a `user` to run as, the guards that exist are enough."""

    support: Path | None = None
    hidden: tuple[Path, ...] = ()  # even if they lie in a folder that may be read
    megabytes: int = MEGABYTES
    trust: bool = False
    user: str | None = None
    room: int | None = None  # MB in use, past which the machine itself would run out

    def require_sandbox(self) -> None:
        if not (self.trust or self.user) and (lacking := lacking_guards()):
            raise InputError(
                f"no sandbox is available: this machine lacks {' and '.join(lacking.values())}. Grade in a"
                " Linux container or WSL 2, or pass --trust to run students' code with all your rights."
            )

    def rules(self, scratch_root: Path) -> dict[str, Any]:
        """For the fork server of this machine."""
        libraries = library_folders()
        prefixes = [Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
        wanted = [*map(Path, _SYSTEM), *prefixes, Path(sysconfig.get_path("stdlib")), *libraries]
        copies = [*_copies_of_workings(wanted)]
        hidden = {path.resolve() for path in (PACKAGE, scratch_root, *copies, *self.hidden)}
        roots = {path.resolve() for path in (*wanted, *filter(None, [self.support]))}
        parts = [part for root in sorted(roots) for part in _without(root, hidden)]
        limits = {"RLIMIT_AS": self.megabytes * 2**20, "RLIMIT_FSIZE": MOST_FILE_BYTES, "RLIMIT_CORE": 0}
        limits |= {"RLIMIT_NOFILE": 128} | ({"RLIMIT_NPROC": 4 * MOST_THREADS} if self.user else {})
        return {
            "readable": [str(path) for path, whole in parts if whole],
            "listable": [str(path) for path, whole in parts if not whole],
            "limits": limits,
            "user": self.user,
            **{guard: not self.trust and guard not in lacking_guards() for guard in ("landlock", "seccomp")},
        }


def library_folders() -> list[Path]:
    """Where students import from: installed packages, and none of the instructor's own folders."""
    installed = [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    needed = (find_spec(name) for name in ("numpy", "lazy_loader", "webencodings"))
    homes = [Path(spec.origin).parents[1] for spec in needed if spec and spec.origin]
    return list(dict.fromkeys([*installed, *homes]))


def lacking_guards() -> dict[str, str]:
    if sys.platform != "linux":
        return {"landlock": "Linux"}
    from . import landlock, seccomp

    lacking = {} if landlock.version() else {"landlock": "Landlock (Linux 5.13 or later)"}
    return lacking | ({} if seccomp.available() else {"seccomp": "seccomp (the package libseccomp2)"})


def _copies_of_workings(folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        for pattern in ("workings", "python3*/*-packages/workings"):
            yield from folder.glob(pattern)


def _without(path: Path, hidden: set[Path]) -> Iterator[tuple[Path, bool]]:
    """The largest parts of `path` that hold nothing hidden, each with True; and what was split, with False.

    Landlock cannot take back part of what it gives. A link is left out: its target has its own rights.
    """
    if path in hidden:
        return
    if not any(path in secret.parents for secret in hidden):
        yield path, True
        return
    yield path, False
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _without(child, hidden)
