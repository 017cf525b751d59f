"""Builds the zip that Gradescope takes as an autograder."""

import io
import json
import re
import sys
import zipfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from ...algebra.errors import InputError, Place
from ...reports.folders import output_folder
from ...reports.latex import render
from .assignments import Assignment, course_files, package_files, support_files
from .leaks import refuse_secrets
from .sandbox.policy import PACKAGE

MINUTES, MOST_MINUTES = 10, 40  # Gradescope's time limit: by default, and at most
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")


def write_autograder(
    assignment: Assignment,
    path: str | Path,
    *,
    visibility: str = "visible",
    libraries: Sequence[str] = (),
    minutes: float = MINUTES,
) -> Path:
    """The zip carries this package, which no index has. `libraries` are others that students may import.

    `minutes` is the time limit that is set on Gradescope.
    """
    if not 0 < minutes <= MOST_MINUTES:
        raise InputError(f"Gradescope allows above 0 and at most {MOST_MINUTES} minutes")
    refuse_secrets(assignment)
    if visibility not in VISIBILITIES:
        raise InputError(f"the visibility is one of: {', '.join(VISIBILITIES)}")
    if (path := Path(path)).is_dir():
        raise InputError("this is a folder. Name the zip to write, such as autograder.zip", Place(str(path)))
    files = {f"workings/{file.relative_to(PACKAGE).as_posix()}": file for file in package_files()}
    files |= {f"support/{name}": file for name, file in support_files(assignment.support).items()}
    stored = assignment.to_json() | {"support": assignment.support and "support"}
    if course := assignment.course_path:
        stored["course"] = f"course/{course.name}"
        files |= {
            f"course/{file.relative_to(course.parent).as_posix()}": file for file in course_files(course)
        }
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    texts = {
        **{
            name: render(f"gradescope/{name}.jinja", python=python) for name in ("setup.sh", "run_autograder")
        },
        "requirements.txt": _pinned(libraries),
        "assignment.json": json.dumps(
            {"assignment": stored, "visibility": visibility, "minutes": minutes}, indent=1
        ),
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in (texts | {name: file.read_bytes() for name, file in files.items()}).items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode is ignored
            member.external_attr = (0o100755 if name in ("setup.sh", "run_autograder") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    with output_folder(path.parent, "gradescope", signs=[path.name] * _is_autograder(path)) as output:
        return output.write(path.name, buffer.getvalue())


def _is_autograder(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return {"assignment.json", "run_autograder"} <= set(archive.namelist())


def _pinned(libraries: Sequence[str]) -> str:
    """The versions that are installed here."""
    ours = [re.split(r"[^\w.-]", line)[0] for line in metadata.requires("workings") or () if ";" not in line]
    try:
        return "".join(f"{name}=={metadata.version(name)}\n" for name in dict.fromkeys([*ours, *libraries]))
    except metadata.PackageNotFoundError as error:
        raise InputError(
            f"install {error.name} here first, so that Gradescope gets the same version"
        ) from None
