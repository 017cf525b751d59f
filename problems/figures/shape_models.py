"""Outlines of shapes."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from ...impl.arrays import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def outlines(figure: "Figure", shapes: Mapping[str, Array], reference: Array, rows: int = 1) -> None:
    """Each shape under its title, over the dotted outline of the reference."""
    panels = figure.subplots(rows, len(shapes) // rows, sharex=True, sharey=True)
    for axes, (title, shape) in zip(np.ravel(panels), shapes.items(), strict=True):
        axes.fill(*reference.T, fill=False, linestyle=":", color="0.45")
        axes.plot(*np.vstack([shape, shape[:1]]).T, "o-", color="C0", markersize=2.5, linewidth=1)
        axes.set(aspect="equal", title=title)
        axes.set_axis_off()
