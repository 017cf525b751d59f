"""Poses one variant of a problem, checks its working, and puts it into LaTeX."""

from dataclasses import dataclass
from hashlib import sha256

from ...algebra.errors import InputError
from ...authoring.blame import Degenerate
from ...authoring.courses import Course
from ...proof.standings import Standing
from ...reports.blocks import blocks_to_latex, guide_to_latex, premises_to_latex
from ...reports.soundness import Unsound, require_sound, standings, stated_marks
from .dealing import Values
from .record import Variant


@dataclass(frozen=True)
class Posed:
    """A variant with what only keys show. The statement's figures are kept apart from the solution's."""

    variant: Variant
    figures: dict[str, bytes]
    solution: str
    solution_figures: dict[str, bytes]
    guide: str
    standings: frozenset[Standing]


def pose(course: Course, id: str, values: Values) -> Posed | Degenerate:
    problem = course.problems[id]
    try:
        page = problem.variants.pose(dict(values)) if problem.variants else problem.solve()
    except Degenerate as unfit:
        return unfit
    if not page.question:
        raise InputError(f"{id} asks nothing: call `page.ask`")
    if not problem.variants and (unrefuted := page.unrefuted_mistakes()):
        raise Unsound(f"{id}: the mistake {unrefuted[0]!r} could not be refuted")
    require_sound(f"{id} with {dict(values)}" if values else id, page.steps_relied_on())
    stem = sha256(repr((id, values)).encode()).hexdigest()[:12]
    statement = blocks_to_latex(page.question, f"question-{stem}")
    solution = blocks_to_latex(page.blocks, f"solution-{stem}")
    # A key also boxes results that its question never asks for. They carry no points, and get no line.
    answers = tuple(
        answer
        for answer in page.answers
        if answer.kind != "measurement" and (answer.points or problem.variants)
    )
    variant = Variant(dict(values), page.points, statement.latex, answers)
    used = frozenset((*(standing for standing, _ in standings(page.blocks)), *stated_marks(page.answers)))
    working = f"{solution.latex}\n\n{premises_to_latex(page)}".strip()
    return Posed(variant, statement.files, working, solution.files, guide_to_latex(page), used)
