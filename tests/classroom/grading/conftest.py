import os
import shutil
import sys
from pathlib import Path

import pytest

from workings import InputError
from workings.classroom.grading.sandbox.policy import PACKAGE, Policy, library_folders


@pytest.fixture(scope="session")
def sandbox():
    try:
        Policy().require_sandbox()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def open_to_all():
    """The start of a command in whose private view of the disk any user can reach Python and the project.

    They are often in root's home. There, a closed folder above them holds only them.
    """
    if sys.platform != "linux" or os.geteuid() or not shutil.which("bwrap"):
        pytest.skip("changing user needs root and bubblewrap")
    needed = [Path(sys.base_prefix), PACKAGE, *Path(sys.prefix).iterdir(), *library_folders()]
    folders = {folder for path in needed for folder in path.parents}
    command = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL", "--die-with-parent"]
    closed = {folder for folder in folders if not folder.stat().st_mode & 1}
    for folder in sorted(folders):
        if folder in closed or closed & set(folder.parents):
            command += ["--tmpfs" if folder in closed else "--dir", folder]
    for path in needed:
        if closed & set(path.parents):
            command += ["--ro-bind", path, path]
    return command
