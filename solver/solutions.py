"""What the solver proposes, and what becomes of it once it is checked."""

from dataclasses import dataclass
from typing import NamedTuple

from ..algebra.claims import Relation
from ..algebra.errors import InputError
from ..algebra.printing import relation_to_latex, to_latex
from ..algebra.tasks import Task
from ..algebra.terms import Term
from ..proof.standings import Standing
from ..proof.verdicts import Verdict


class NoClosedForm(Exception):
    """The task has no answer that can be given. The message says why."""


class WorkedLine(NamedTuple):
    relation: Relation
    reason: str
    givens: tuple[Relation, ...] = ()  # beyond the task's own
    is_aside: bool = False  # the result does not rest on it, so it is left out unless it is proved
    otherwise: str = ""  # what it means for the task if this line is false


class Attempt(NamedTuple):
    result: Term
    lines: list[WorkedLine]
    remark: str = ""


@dataclass(frozen=True)
class Solution:
    """`result` is None if there is none to give, and `remark` then says why."""

    name: str
    task: Task | None
    result: Term | None = None
    standing: Standing = Standing.UNDECIDED
    steps: tuple[tuple[WorkedLine, Verdict], ...] = ()
    conditions: tuple[str, ...] = ()  # what the result takes for granted
    remark: str = ""
    code: str | None = None
    error: InputError | None = None  # why the task could not be read

    @property
    def answer(self) -> Relation | None:
        """What was asked for, equated with the result."""
        if self.task is None or self.result is None:
            return None
        asked = self.task.unknowns[0] if self.task.unknowns else self.task.term
        return asked and Relation(asked, "=", self.result)

    @property
    def latex(self) -> str | None:
        """The working, as rows to paste into a document that loads amsmath."""
        if self.answer is None:
            return None
        rows, before = [], None
        for line, _ in self.steps:
            relation = line.relation
            goes_on = (
                before is not None and relation.left == before.right and relation.sign == before.sign == "="
            )
            text = rf"\quad = {to_latex(relation.right)}" if goes_on else relation_to_latex(relation)
            rows.append(rf"&{text} && \text{{{line.reason}}}")
            before = relation
        rows.append(rf"&\boxed{{{relation_to_latex(self.answer)}}}")
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def to_json(self) -> dict[str, object]:
        steps = [
            {
                "claim": str(line.relation),
                "reason": line.reason,
                "standing": verdict.standing,
                "given": [*map(str, line.givens)],
            }
            for line, verdict in self.steps
        ]
        return {
            "name": self.name,
            "result": self.result and str(self.result),
            "standing": self.standing,
            "conditions": list(self.conditions),
            "steps": steps,
            "latex": self.latex,
            "remark": self.remark,
        }

    def __str__(self) -> str:
        lines, before = [f"{self.name}: {self.task}" if self.task else self.name], None
        for line, verdict in self.steps:
            relation = line.relation
            goes_on = (
                before is not None and relation.left == before.right and relation.sign == before.sign == "="
            )
            if not goes_on and relation.sign == "=" and self.task and self.task.goal == "find":
                lines.append(f"  {relation.left}")
                goes_on = True
            text = f"  = {relation.right}" if goes_on else str(relation)
            lines.append(f"  {text}    [{line.reason}; {verdict.standing}]")
            before = relation
        if self.answer:
            shown = self.result if self.task and self.task.goal == "find" else self.answer
            lines.append(f"result ({self.standing}): {shown}")
        lines += [f"  where {condition}" for condition in self.conditions]
        return "\n".join(
            lines + [f"  {self.remark}" if self.answer else f"no result: {self.remark}"] * bool(self.remark)
        )

    def _repr_latex_(self) -> str | None:
        return self.latex and f"$${self.latex}$$"
