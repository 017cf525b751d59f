"""The task that a worker gets: to judge one student's functions, with `check`'s judge and a sandbox."""

import re
import threading
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from pathlib import PurePosixPath
from pkgutil import resolve_name

from ...algebra.errors import InputError
from ...checking.cases import Battery
from ...checking.checks import battery_for
from ...checking.judging import judge
from ...checking.running.calls import NO_STAND_INS, Source, StandIns
from ...checking.verdicts import Finding, Kind, Verdict
from .assignments import Assignment
from .questions import EXCUSED, Question
from .results import Result
from .sandbox.callers import Sandboxed
from .sandbox.policy import Policy
from .submissions import is_code
from .wording import details_of

MOST_VERSIONS = 4  # files that define one function
_REFUSED, _NOT_FOUND = "raises PermissionError", "raises FileNotFoundError"
_ONE_AT_A_TIME = threading.Lock()  # the threads of a Dask worker share batteries, and Arb's precision


@dataclass(frozen=True)
class Task:
    assignment: Assignment
    policy: Policy
    files: Mapping[str, bytes]


def judge_submission(task: Task) -> list[Result]:
    with _ONE_AT_A_TIME:
        questions = task.assignment.questions
        results = [_judge_versions(task, question) for question in questions]
        for index, question in enumerate(questions):
            # One at a time, or two functions that only call each other would excuse each other.
            if _costs(results[index]):
                results[index] = _followed_through(
                    task, question, results[index], list(filter(_costs, results))
                )
        return results


def unjudged(assignment: Assignment, cause: str) -> list[Result]:
    return [Result(question.contract, "error", cause, review=cause) for question in assignment.questions]


def _judge_versions(task: Task, question: Question) -> Result:
    """Where several files define the function and they fare differently, a person must choose."""
    files = _defining(task, task.assignment.contract(question.contract).function)
    first, *others = [_judge_file(task, question, file) for file in files[:MOST_VERSIONS]]
    if len(files) > MOST_VERSIONS or len({(each.faults, bool(each.review)) for each in (first, *others)}) > 1:
        verdicts = ", ".join(f"{each.file} ({each.verdict})" for each in (first, *others))
        return first._replace(review=f"{len(files)} files define the function: {verdicts}")
    return first


def _defining(task: Task, function: str) -> list[str]:
    """By their text alone. If no file has a `def`, the loader says what is amiss with the likeliest."""
    files, support = task.files, task.assignment.support
    code = sorted(filter(is_code, files), key=lambda path: (len(PurePosixPath(path).parts), path))
    own = [path for path in code if not (support and (support / path).exists())] or code
    name = function.encode()
    defining = re.compile(rb'(?m)(?:^|"|\\n|\r|\xef\xbb\xbf)[ \t]*def +%b *\(' % name)
    found = [path for path in own if defining.search(files[path])]
    return found or [max(own, key=lambda path: name in files[path])]


def _judge_file(task: Task, question: Question, file: str, stand_ins: StandIns = NO_STAND_INS) -> Result:
    assignment = task.assignment
    contract = assignment.contract(question.contract)
    battery = battery_for(contract, assignment.seed)
    source = Source(file, contract.function)
    try:
        with Sandboxed(
            task.policy, task.files, source, assignment.seconds or contract.seconds, stand_ins
        ) as caller:
            verdict = counted = judge(battery, caller)
            if promised := _promised_part(battery, question, verdict):
                counted = judge(promised, caller)
        details = details_of(counted if _faults(counted) else verdict, file, task.files)
    except InputError:
        raise  # the course or the machine is at fault, and so for every student
    except Exception as error:  # whatever one student's files or results bring about, the others go on
        cause = (
            f"judging failed with {type(error).__name__}: {ascii(getattr(error, 'strerror', error))[:200]}"
        )
        return Result(contract.name, "error", cause, file, review=cause)
    named = (finding.mistake or finding.convention for finding in counted.findings)
    excused = counted is not verdict and set(_faults(counted)) <= EXCUSED.keys()
    refused = any(finding.cause.startswith(_REFUSED) for finding in counted.findings)
    return Result(
        contract.name,
        "error" if refused else verdict.verdict,
        details,
        file,
        _faults(counted),
        next(filter(None, named), ""),
        "It fails only on inputs that the question did not promise." if excused else "",
        details.splitlines()[0] if _needs_review(counted) else "",
    )


def _promised_part(battery: Battery, question: Question, verdict: Verdict) -> Battery | None:
    """The promised inputs alone, unless the verdict plainly rests on them already."""
    if verdict:
        return None
    promised = copy(battery)
    promised.cases = [case for case in battery.cases if question.promises(case.style)]
    if stop := verdict.stopped:
        holds = not stop.during or any(case.call is stop.during for case in promised.cases)
    else:
        kinds = {str(case.style) for case in promised.cases}
        holds = all(it.inputs in kinds or question.share([_fault(it)]) == 1 for it in verdict.findings)
    return None if holds else promised


def _faults(verdict: Verdict) -> tuple[str, ...]:
    return (verdict.verdict,) if verdict.stopped else tuple(map(_fault, verdict.findings))


def _fault(finding: Finding) -> str:
    return (Kind.WRONG if finding.kind is Kind.CONVENTION and finding.stated else finding.kind).value


def _costs(result: Result) -> bool:
    return not result.review and not set(result.faults) <= EXCUSED.keys()


def _needs_review(verdict: Verdict) -> bool:
    """We failed to load it, or the sandbox or a missing support file may be what stopped it."""
    if verdict.stopped:
        return verdict.stopped.unloaded
    return any(finding.cause.startswith((_REFUSED, _NOT_FOUND)) for finding in verdict.findings)


def _followed_through(task: Task, question: Question, result: Result, failed: list[Result]) -> Result:
    """If this calls another function that has already lost its points, it is judged with a right one.

    The right one runs out here, and nothing of that second run is shown.
    """
    others = [task.assignment.contract(other.contract) for other in failed if other is not result]
    stand_ins = {
        other.function: resolve_name(other.reference)
        for other in others
        if other.reference and sum(text.count(other.function.encode()) for text in task.files.values()) > 1
    }
    stand_ins.pop(task.assignment.contract(result.contract).function, None)
    if not stand_ins:
        return result
    again = _judge_file(task, question, result.file, stand_ins)
    if again.review or _costs(again):
        return result
    excuse = f"It fails only because it calls your {' or '.join(stand_ins)}, and that fault costs once."
    return result._replace(faults=again.faults, mistake="", excuse=excuse)
