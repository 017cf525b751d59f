"""Has each line of an attempt judged, and accepts the first attempt whose lines all hold."""

from collections.abc import Iterator

from ..algebra.claims import Claim
from ..algebra.errors import InputError
from ..algebra.tasks import Task
from ..proof.kernel.limits import OutOfTime, Rejected, within
from ..proof.prover import judge, judge_step
from ..proof.standings import Standing
from ..proof.verdicts import HOLDING, WEAKEST_FIRST, Verdict
from .equations import solve
from .finding import find
from .optima import optimise
from .solutions import Attempt, NoClosedForm, Solution, WorkedLine

_METHODS = {"find": find, "solve": solve, "minimise": optimise, "maximise": optimise}
_MOST_ATTEMPTS = 10
_SHARE_OF_ASIDE = 0.2  # of a line's time


def solution_of(task: Task, seconds: float) -> Solution:
    """`seconds` is the processor time for finding an attempt, and again for judging each line."""
    attempts, remarks = _METHODS[task.goal](task), []
    try:
        for _ in range(_MOST_ATTEMPTS):
            with within(seconds):
                attempt = next(attempts, None)
            if attempt is None:
                break
            if isinstance(checked := _checked(task, attempt, seconds), Solution):
                return checked
            remarks.append(checked)
    except NoClosedForm as cause:
        remarks.insert(0, str(cause))
    except (OutOfTime, RecursionError):
        remarks.append("no closed form was found within the limits")
    except (Rejected, InputError) as cause:
        remarks.append(f"no closed form was found: {cause}")
    return Solution(task.name, task, remark=next(filter(None, remarks), "no closed form was found"))


def _judged(task: Task, line: WorkedLine, seconds: float) -> Verdict:
    used = (
        symbol for each in (*line.givens, line.relation) for term in each.terms for symbol in term.symbols
    )
    symbols = tuple(dict.fromkeys((*task.symbols, *used)))
    claim = Claim(task.name, symbols, task.givens + line.givens, (line.relation,), task.place)
    try:
        # A form that is found must have a value wherever the task's own has.
        return (judge_step if task.goal == "find" else judge)(
            claim, seconds * (_SHARE_OF_ASIDE if line.is_aside else 1)
        )
    except InputError as error:
        return Verdict(task.name, Standing.UNDECIDED, reason=error.cause)


def _checked(task: Task, attempt: Attempt, seconds: float) -> Solution | str:
    """The solution, or else why this attempt is none."""
    verdicts: dict[WorkedLine, Verdict] = {}
    for line in (line for line in attempt.lines if not line.is_aside):
        verdict = verdicts[line] = _judged(task, line, seconds)
        if verdict.standing is Standing.REFUTED:
            return line.otherwise
        if verdict.standing not in HOLDING:
            return f"the candidate {attempt.result} could not be checked: {verdict.reason}"
    standing = min((verdict.standing for verdict in verdicts.values()), key=WEAKEST_FIRST.index)
    conditions = tuple(dict.fromkeys(each for verdict in verdicts.values() for each in verdict.conditions))

    def steps() -> Iterator[tuple[WorkedLine, Verdict]]:
        for line in attempt.lines:
            verdict = verdicts.get(line) or _judged(task, line, seconds)
            if not line.is_aside or verdict.standing in (Standing.PROVED, standing):
                yield line, verdict

    return Solution(task.name, task, attempt.result, standing, tuple(steps()), conditions, attempt.remark)
