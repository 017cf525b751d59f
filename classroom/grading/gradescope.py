"""Builds the autograder's zip, and is the autograder once Gradescope has unpacked it."""

import io
import json
import re
import sys
import zipfile
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from ...algebra.errors import InputError, Place
from ...authoring.courses import Course, load_course
from ...reports.files import write_atomically
from ...reports.latex import render
from ..ledger.marks import Mark
from ..roster import Student
from .archives import files_below
from .assignments import Assignment, course_files, package_files, support_files
from .results import mark_of
from .sandbox.policy import PACKAGE, lacking_guards
from .submissions import Submission
from .tasks import Task, judge_submission, unjudged

USER = "nobody"
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")


def write_autograder(
    assignment: Assignment, path: str | Path, *, visibility: str = "visible", libraries: Sequence[str] = ()
) -> Path:
    """The zip carries this package, which no index has. `libraries` are others that students may import."""
    if visibility not in VISIBILITIES:
        raise InputError(f"the visibility is one of: {', '.join(VISIBILITIES)}")
    if Path(path).is_dir():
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
        "assignment.json": json.dumps({"assignment": stored, "visibility": visibility}, indent=1),
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in (texts | {name: file.read_bytes() for name, file in files.items()}).items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode is ignored
            member.external_attr = (0o100755 if name in ("setup.sh", "run_autograder") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return write_atomically(Path(path), buffer.getvalue())


def autograde(course: Course, root: Path) -> None:
    """Grades `root/submission` into `root/results/results.json`. What it prints, only staff see."""
    settings = json.loads((root / "source" / "assignment.json").read_bytes())
    stored = settings["assignment"]
    stored["support"] = stored["support"] and root / "support"
    course = load_course(root / "source" / stored["course"]) if stored["course"] else course
    assignment = Assignment.from_json(course, stored)
    for guard in lacking_guards().values():
        print(f"This machine lacks {guard}. Students' code still runs as the user {USER}.")
    try:
        files = Submission(Student(""), files=list(files_below(root / "submission", ()))).read()
    except InputError as error:
        results = unjudged(assignment, str(error))
    else:
        policy = assignment.policy(root / "source", root / "results", user=USER)
        results = judge_submission(Task(assignment, policy, files))
    marks = [mark_of("", *pair) for pair in zip(assignment.questions, results, strict=True)]
    report = {
        "score": round(sum(mark.points or 0 for mark in marks), 6),
        "stdout_visibility": "hidden",
        "tests": [_test(mark, settings["visibility"]) for mark in marks],
    }
    write_atomically(root / "results" / "results.json", json.dumps(report, indent=1, allow_nan=False))


def _test(mark: Mark, visibility: str) -> dict[str, Any]:
    """Gradescope has no blank, so a student is told at once of code that could not be run.

    Any other cause for review says how the code fared, and so waits like a mark.
    """
    pending = mark.points is None
    unrun = pending and mark.verdict == "error" and mark.note in mark.detail
    comment = (
        "This could not be marked. Mend it and submit again, or ask the staff." if pending else mark.comment
    )
    return {
        "name": mark.id,
        "score": mark.points or 0,
        "max_score": mark.out_of,
        "status": "passed" if mark.points == mark.out_of else "failed",
        "output": "\n\n".join(filter(None, (comment, "" if unrun else mark.note, mark.detail))),
        "output_format": "text",
        "visibility": "visible" if unrun else visibility,
        "tags": [mark.verdict, *["review"] * pending],
    }


def _pinned(libraries: Sequence[str]) -> str:
    """The versions that are installed here."""
    ours = [re.split(r"[^\w.-]", line)[0] for line in metadata.requires("workings") or () if ";" not in line]
    try:
        return "".join(f"{name}=={metadata.version(name)}\n" for name in dict.fromkeys([*ours, *libraries]))
    except metadata.PackageNotFoundError as error:
        raise InputError(
            f"install {error.name} here first, so that Gradescope gets the same version"
        ) from None
