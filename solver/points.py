"""Values of a task's symbols at which a result can be evaluated."""

from collections.abc import Iterator

from ..algebra.claims import Claim, Relation
from ..algebra.errors import InputError
from ..algebra.evaluation.programs import Program
from ..algebra.exact.duals import Point, Quantity
from ..algebra.tasks import Task
from ..algebra.terms import Term
from ..proof.refutation.hunts import Hunt

_ROUNDS = 200


def exact_values(task: Task, result: Term, seconds: float) -> Iterator[tuple[Point, Quantity]]:
    """Points that meet the hypotheses and have no size 1, with the result's value at each that it has one."""
    claim = Claim(task.name, task.symbols, task.givens, (Relation(result, "=", result),))
    program = Program([result])
    with Hunt(claim, seconds) as hunt:
        for point in hunt.points(hunt.planner.varied(_ROUNDS)):
            try:
                if 1 not in point.sizes.values():
                    yield point, program.run(point)[0]
            except InputError:
                continue
