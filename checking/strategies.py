"""Hypothesis strategies over the same inputs that `check` draws, in every combination of their traits."""

from typing import get_args

from hypothesis import strategies as st

from .cases import Case, draw_case
from .contracts import Contract
from .running.calls import Layout
from .styles import Numbers, Pattern, Scope, Style

# Each list begins with its simplest value, towards which Hypothesis shrinks.
styles = st.builds(
    Style,
    size=st.sampled_from([0, 1, 2, 3, 4, 5, 7, 16, 40, 140]),
    numbers=st.sampled_from(["whole", "real", "real", *get_args(Numbers)]),
    pattern=st.sampled_from(get_args(Pattern)),
    scale=st.sampled_from([1.0, 1.0, 1e-3, 1e3, 1e-6, 1e6]),
    offset=st.sampled_from([0.0, 0.0, 0.0, 1e2, 1e4, 1e8]),
    layout=st.sampled_from(get_args(Layout)),
    gap=st.sampled_from([1e-4, 1e-6, 1e-9]),
    scope=st.sampled_from(["all", "all", *get_args(Scope)]),
)


def cases(contract: Contract, styles: st.SearchStrategy[Style] = styles) -> st.SearchStrategy[Case | None]:
    """Inputs with their exact answers and tolerances, but none on which a taught method breaks down."""
    return st.builds(draw_case, st.just(contract), styles, st.integers(0, 2**32), st.integers(0, 11)).filter(
        bool
    )
