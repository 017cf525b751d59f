"""Has each line of an attempt judged, and accepts the first attempt whose lines all hold."""

from collections.abc import Iterator

from ..algebra.claims import Claim
from ..algebra.errors import InputError
from ..algebra.exact.failures import Singular
from ..algebra.tasks import Task
from ..proof.kernel.limits import OutOfTime, Rejected, within
from ..proof.prover import judge, judge_step
from ..proof.standings import Standing
from ..proof.verdicts import HOLDING, WEAKEST_FIRST, Verdict
from .equations import solve
from .finding import find
from .optima import optimise
from .points import exact_values
from .solutions import Attempt, NoClosedForm, Solution, WorkedLine

_METHODS = {"find": find, "solve": solve, "minimise": optimise, "maximise": optimise}
_NOT_UNIQUE = "a matrix that would have to be inverted is singular, so there is no solution, or many"
_MOST_ATTEMPTS = 10
_SHARE_OF_ASIDE = 0.2  # of a line's time, for one that can be done without


def attempts_at(task: Task) -> Iterator[Attempt]:
    """Unchecked, and the likeliest first."""
    return _METHODS[task.goal](task)


def solution_of(task: Task, seconds: float) -> Solution:
    """`seconds` is the processor time for finding an attempt, and again for judging each line."""
    attempts, remarks = attempts_at(task), []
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
        remarks.append(str(cause))
    except Singular:
        remarks.append(_NOT_UNIQUE)
    except (OutOfTime, RecursionError):
        remarks.append("no closed form was found within the limits")
    except (Rejected, InputError) as cause:
        remarks.append(f"no closed form was found: {cause}")
    return Solution(task.name, task, remark=next(filter(None, remarks), "no closed form was found"))


def _judged(task: Task, line: WorkedLine, seconds: float) -> Verdict:
    relation, givens = line.general or line.relation, line.givens + line.granted
    used = (symbol for each in (*givens, relation) for term in each.terms for symbol in term.symbols)
    symbols = tuple(dict.fromkeys((*task.symbols, *used)))
    claim = Claim(task.name, symbols, task.givens + givens, (relation,), task.place)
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
    for line in (line for line in attempt.lines[::-1] if not line.is_aside):  # the last is likeliest to fail
        verdict = verdicts[line] = _judged(
            task, line, seconds * (_SHARE_OF_ASIDE if attempt.needs_proof else 1)
        )
        if attempt.needs_proof and verdict.standing is not Standing.PROVED:
            return ""
        if verdict.standing is Standing.REFUTED:
            return line.otherwise
        if verdict.standing not in HOLDING:
            return f"the candidate {attempt.result} could not be checked: {verdict.reason}"
    standing = min((verdict.standing for verdict in verdicts.values()), key=WEAKEST_FIRST.index)
    needed = [
        str(each) for line, verdict in verdicts.items() for each in line.granted if each in verdict.hypotheses
    ]
    conditions = tuple(
        dict.fromkeys([*(each for verdict in verdicts.values() for each in verdict.conditions), *needed])
    )
    if conditions and task.unknowns and not any(exact_values(task, attempt.result, seconds)):
        return _NOT_UNIQUE

    def steps() -> Iterator[tuple[WorkedLine, Verdict]]:
        for line in attempt.lines:
            verdict = verdicts.get(line) or _judged(task, line, seconds)
            if not line.is_aside or verdict.standing in (Standing.PROVED, standing):
                yield line, verdict

    return Solution(task.name, task, attempt.result, standing, tuple(steps()), conditions, attempt.remark)
