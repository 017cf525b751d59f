"""The one folder in which a student's code may write."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .policy import MOST_FILE_BYTES, MOST_FILES

PREFIX = "workings-scratch-"


class Scratch(NamedTuple):
    path: Path
    files: int = 0  # what it began with, which does not count against the limits
    size: int = 0

    def is_overfull(self) -> bool:
        """Stops counting at the limits. A folder that hides its contents, or is too deep to name, is too."""
        files, size, waiting = -self.files, -self.size, [str(self.path)]
        while waiting:
            try:
                with os.scandir(waiting.pop()) as entries:
                    for entry in entries:
                        files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                        if files > MOST_FILES or size > MOST_FILE_BYTES:
                            return True
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(entry.path)
            except FileNotFoundError:
                continue
            except OSError:
                return True
        return False


@contextmanager
def scratch_folder(files: Mapping[str, bytes], support: Path | None) -> Iterator[Scratch]:
    """With the student's files, and the course's in place of any of the same name."""
    folder = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
    try:
        supplied = {entry.name: entry for entry in support.iterdir()} if support else {}
        for name, entry in supplied.items():
            _link(entry, folder / name)
        for name, content in files.items():
            if name.partition("/")[0] not in supplied:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
        placed = [path.lstat().st_size for path in folder.rglob("*")]
        yield Scratch(folder, len(placed), sum(placed))
    finally:
        _remove(folder)


def _link(entry: Path, link: Path) -> None:
    if os.name == "posix":
        link.symlink_to(entry)
    else:  # on Windows, links need a privilege
        (shutil.copytree if entry.is_dir() else shutil.copyfile)(entry, link)


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):  # folders without rights, or nested too deeply for Python
        if os.name == "posix":
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, folder], stderr=subprocess.DEVNULL)
