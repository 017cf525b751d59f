"""Prints what the prover took for granted."""

from collections.abc import Sequence

from ..authoring.blocks import Step
from .latex import escape


def conditions_to_latex(steps: Sequence[Step]) -> list[str]:
    return list(dict.fromkeys(escape(condition) for step in steps for condition in step.verdict.conditions))
