"""Finds who handed in what: files, a folder for each student, or what Canvas and Moodle download."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ...algebra.errors import InputError, Place
from ..ledger.marks import Query
from ..roster import Roster, Student, System
from .archives import File, files_below, files_in_zip

MOST_BYTES = 100_000_000
MOST_FILES = 2_000

_CANVAS = re.compile(
    r"(?:(?P<name>[^\WA-Z]*?)(?P<late>_LATE|_late)?_(?P<id>\d+)|(?P<anonymous>(?:LATE_)?anon_[^\W_]+))"
    r"_(?:(?P<number>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?")
_COPY_NUMBER = re.compile(r"(?:-\d{1,2}|-[\da-f]{8}-[\da-f-]{27}| ?\(\d+\))+(?=\.\w+$)")


@dataclass(frozen=True)
class Submission:
    """Its files are read only when asked for, so a large class need not fit in memory."""

    student: Student
    system: System = "plain"
    late: bool = False
    files: list[File] = field(default_factory=list)

    def read(self) -> dict[str, bytes]:
        """By path, with the student's own zips unpacked."""
        if not self.files:
            raise InputError("nothing was handed in")
        _require_modest(self.files)
        files = [file for file in self.files if not file.is_zip]
        for archive in (file for file in self.files if file.is_zip):
            inner = files_in_zip(archive.read(), archive.path, MOST_BYTES)
            _require_modest(
                files := files + [file._replace(parts=archive.parts[:-1] + file.parts) for file in inner]
            )
        contents: dict[str, bytes] = {}
        paths = {file.path for file in files}
        for file in files:
            # A helper that was handed in again as `tools-1.py` is still imported as `tools`.
            first = _COPY_NUMBER.sub("", file.path)
            path = first if is_code(first) and first not in paths and first not in contents else file.path
            while path in contents:
                path = f"again/{path}"
            contents[path] = file.read()
        if not any(map(is_code, contents)):
            raise InputError(f"there is no .py file or notebook among: {', '.join(list(contents)[:10])}")
        return contents


def is_code(path: str) -> bool:
    return path.lower().endswith((".py", ".ipynb"))


def find_submissions(source: Path, skipped: Collection[Path] = ()) -> tuple[list[Submission], list[Query]]:
    """The submissions in a folder, a zip or one file; and the files that are nobody's."""
    files = _listed(source, skipped)
    numbers = Counter(found["number"] for file in files if (found := _CANVAS.fullmatch(file.parts[0])))
    from_canvas = all(count == 1 for number, count in numbers.items() if number)  # unlike hw_1_2_NAME.py
    submissions: dict[str, Submission] = {}
    strays = []
    for file in files:
        if not (owned := _moodle(file) or (from_canvas and _canvas(file)) or _plain(file)):
            strays.append(Query("this file is not code, so it was not graded", answer=file.path))
        elif submissions.setdefault(owned.student.id, owned) is not owned:
            submissions[owned.student.id].files.extend(owned.files)
    if not submissions:
        raise InputError("found no submissions: .py files, notebooks, folders or zips", Place(str(source)))
    return list(submissions.values()), strays


def own_roster(submissions: list[Submission]) -> Roster:
    """The class, as far as the names of the files tell."""
    systems: list[System] = [each.system for each in submissions if each.system != "plain"]
    students = tuple(submission.student for submission in submissions)
    return Roster(students, systems[0] if systems else "plain")


def enrolled(submissions: list[Submission], roster: Roster) -> tuple[list[Submission], list[Query]]:
    """One for each student of the roster, and then those that we cannot place. We never guess."""
    matches = [_candidates(submission, roster) for submission in submissions]
    claims = Counter(students[0].id for students in matches if len(students) == 1)
    placed = {student.id: Submission(student) for student in roster.students}
    queries = []
    for submission, students in zip(submissions, matches, strict=True):
        own = submission.student
        if len(students) == 1 and claims[students[0].id] == 1:
            placed[students[0].id] = replace(submission, student=students[0])
            continue
        id = f"{own.id} (unplaced)" if own.id in placed else own.id
        placed[id] = replace(submission, student=replace(own, id=id))
        problem = (
            "is not on the roster" if not students else "fits several students, or shares one with another"
        )
        queries.append(Query(f"{own.name or own.id} {problem}. The marks are in marks.csv only.", id))
    return list(placed.values()), queries


def _candidates(submission: Submission, roster: Roster) -> list[Student]:
    found = roster.find(submission.student.id)
    by_name = submission.system == "moodle" and not roster.students[0].cell("identifier")
    return roster.find(submission.student.name) if by_name and not found else found


def _listed(source: Path, skipped: Collection[Path]) -> list[File]:
    if source.is_dir():
        files = list(files_below(source.resolve(), skipped))
        if len(files) == 1 and files[0].is_zip:  # perhaps the download itself, saved into a folder
            inner = _listed(source / files[0].path, ())
            return inner if any(_moodle(file) or _canvas(file) for file in inner) else files
        return files
    size = source.stat().st_size
    if is_code(source.name):
        return [File((source.name,), size, source.read_bytes)]
    files = files_in_zip(source, str(source))
    wrapped = (
        len({file.parts[0] for file in files}) == 1 and len(files[0].parts) > 1 and not _moodle(files[0])
    )
    return [file._replace(parts=file.parts[1:]) for file in files] if wrapped else files


def _canvas(file: File) -> Submission | None:
    if "/" in file.path or not (found := _CANVAS.fullmatch(file.path)):
        return None
    id, name = found["id"] or found["anonymous"].removeprefix("LATE_"), found["name"] or ""
    student = Student(id, name, {"Student": name or id, "ID": found["id"] or ""})
    late = bool(found["late"]) or file.path.startswith("LATE_")
    return Submission(student, "canvas", late, [file._replace(parts=(found["file"] or found["entry"],))])


def _moodle(file: File) -> Submission | None:
    if not (found := _MOODLE.fullmatch(file.parts[0])):
        return None
    id, parts = f"Participant {found['id']}", tuple(filter(None, (found["file"], *file.parts[1:])))
    student = Student(id, found["name"], {"Identifier": id, "Full name": found["name"]})
    return Submission(student, "moodle", files=[file._replace(parts=parts or file.parts)])


def _plain(file: File) -> Submission | None:
    if len(file.parts) > 1:
        id, file = file.parts[0], file._replace(parts=file.parts[1:])
    elif is_code(file.path) or file.is_zip:
        id = PurePosixPath(file.path).stem
    else:
        return None
    return Submission(Student(id, identity={"Student": id}), files=[file])


def _require_modest(files: list[File]) -> None:
    if len(files) > MOST_FILES or sum(file.size for file in files) > MOST_BYTES:
        raise InputError(f"a submission may hold at most {MOST_FILES:,} files and {MOST_BYTES // 10**6} MB")
