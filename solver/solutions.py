"""What the solver proposes, and what becomes of it once it is checked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..algebra.claims import Relation
from ..algebra.errors import InputError
from ..algebra.printing import relation_to_latex, to_latex
from ..algebra.tasks import Task
from ..algebra.terms import Named, Term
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
    granted: tuple[Relation, ...] = ()  # hypotheses that join the result's conditions, if the line needs them
    general: Relation | None = None  # judged in its place: the same, with a new symbol for one of its parts


class Attempt(NamedTuple):
    result: Term
    lines: list[WorkedLine]
    remark: str = ""
    needs_proof: bool = False  # another attempt follows, for the case that this one is only tested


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
    def _own_names(self) -> list[Named]:
        """Those that the working brings in."""
        sides = (term for line, _ in self.steps for term in line.relation.terms)
        names = (part for term in sides for part in term.walk() if type(part) is Named)
        return [name for name in dict.fromkeys(names) if self.task and name not in self.task.names]

    def _rows(self) -> Iterator[tuple[Relation, bool, str, Standing | None]]:
        """Each line, whether it goes on from the one above, its reason and its standing."""
        before, unnamed = None, self._own_names
        for line, verdict in self.steps:
            relation = line.relation
            while unnamed and any(part == unnamed[0] for term in relation.terms for part in term.walk()):
                name = unnamed.pop(0)
                yield Relation(name, "=", name.body), False, "a name for this", None
            goes_on = (
                before is not None
                and before.right == relation.left
                and not (self.task and self.task.unknowns)
            )
            yield relation, goes_on, line.reason, verdict.standing
            before = relation

    @property
    def latex(self) -> str | None:
        """The working, as rows to paste into a document that loads amsmath."""
        if self.answer is None or self.result is None:
            return None
        rows, is_boxed = [], False
        for place, (relation, goes_on, reason, _) in enumerate(lines := list(self._rows()), 1):
            text = rf"\quad = {to_latex(relation.right)}" if goes_on else relation_to_latex(relation)
            if is_boxed := place == len(lines) and relation.sign == "=" and relation.right == self.result:
                start = r"\quad" if goes_on else to_latex(relation.left)
                text = rf"{start} = \boxed{{{to_latex(self.result)}}}"
            rows.append(rf"&{text} && \text{{{reason}}}")
        rows += [rf"&\boxed{{{relation_to_latex(self.answer)}}}"] * (not is_boxed)
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def to_json(self) -> dict[str, object]:
        meanings: dict[Term, Term] = {name: name.body for name in self._own_names}

        def in_own_terms(relation: Relation) -> str:
            return str(
                replace(
                    relation, left=relation.left.replace(meanings), right=relation.right.replace(meanings)
                )
            )

        steps = [
            {
                "claim": in_own_terms(line.relation),
                "reason": line.reason,
                "standing": verdict.standing,
                "given": [*map(in_own_terms, line.givens)],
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
        lines = [f"{self.name}: {self.task}" if self.task else self.name]
        for relation, goes_on, reason, standing in self._rows():
            lines.append(f"    = {relation.right}" if goes_on else f"  {relation}")
            lines[-1] += f"    [{standing}: {reason}]" if standing else ""
        if self.answer is None:
            return "\n".join([*lines, f"no result: {self.remark}"])
        lines.append(
            f"result ({self.standing}): {self.answer if self.task and self.task.unknowns else self.result}"
        )
        notes = [*(f"where {condition}" for condition in self.conditions), *filter(None, [self.remark])]
        return "\n  ".join(["\n".join(lines), *notes])

    def _repr_latex_(self) -> str | None:
        return self.latex and f"$${self.latex}$$"
