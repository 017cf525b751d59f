"""How much of the machine this process may use. In a container that is less than the machine has."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from pathlib import Path


def cores(root: Path = Path("/")) -> int:
    """Those that it may run on, or fewer under a quota."""
    count = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for group in _control_groups(root, "cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # no quota reads "max", or -1
                quota, period = map(int, " ".join((group / file).read_text() for file in files).split())
                count = min(count, ceil(quota / period)) if quota > 0 else count
    return count


def memory_quota(root: Path = Path("/")) -> int | None:
    """In MB, if there is one."""
    limits = []
    for group in _control_groups(root, "memory"):
        for file in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):  # no quota reads "max", or nearly 2**63
                limits.append(int((group / file).read_text()))
    return min((limit >> 20 for limit in limits if limit < 2**60), default=None)


def _control_groups(root: Path, controller: str) -> Iterator[Path]:
    """The folders of this process's Linux control group, of either version, and of those above it."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                mount, group = root / "sys/fs/cgroup" / (controllers and controller), Path(name.lstrip("/"))
                yield from (mount / each for each in (group, *group.parents))
