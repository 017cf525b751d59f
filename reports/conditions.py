"""Prints what the prover took for granted, such as "A'*A is invertible", as mathematics."""

from collections.abc import Iterator, Sequence

from ..algebra.printing import to_latex
from ..algebra.scope import Scope
from ..algebra.terms import Dimension, Named, Symbol
from ..authoring.blocks import Step
from .latex import escape


def conditions_to_latex(steps: Sequence[Step]) -> list[str]:
    """Each condition once. One about numbers alone is left out: the working shows that it holds."""
    return list(dict.fromkeys(latex for step in steps if step.verdict.conditions for latex in _printed(step)))


def _printed(step: Step) -> Iterator[str]:
    scope, relations = Scope(), (*step.claim.givens, step.relation)
    parts = (
        part for relation in relations for side in (relation.left, relation.right) for part in side.walk()
    )
    for name in (*step.claim.symbols, *(part for part in parts if isinstance(part, Named))):
        if name.name not in scope:
            scope.add(name)
    for condition in step.verdict.conditions:
        subject, _, need = condition.partition(" is ")
        term = scope.read(subject)
        if any(isinstance(part, Symbol | Dimension) for part in term.walk()):
            yield f"${to_latex(term)}$ is {escape(need)}"
