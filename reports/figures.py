"""Draws figures in one style, in which lines differ by dash and by lightness as well as by colour."""

from io import BytesIO
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure as Canvas
from matplotlib.rcsetup import cycler

from ..authoring.blocks import Figure

STYLE: dict[str, Any] = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],  # both come with Matplotlib
    "font.size": 10,
    "mathtext.fontset": "cm",
    "axes.titlesize": 10,
    "figure.titlesize": 11,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(
        color=["#1f3a5f", "#d9822b", "#2a7f62", "#8f8f8f", "#a8324a", "#5fa8d3"],
        linestyle=["-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (9, 3))],
    ),
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "lines.linewidth": 1.4,
    "lines.markersize": 5,
    "grid.color": "#dddddd",
    "grid.linewidth": 0.5,
    "legend.fontsize": 9,
    "legend.edgecolor": "none",
    "legend.handlelength": 2.6,
    "image.cmap": "gray",
    "savefig.dpi": 170,
    "svg.hashsalt": "workings",  # so that a rebuild gives the same bytes
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def draw(figure: Figure) -> dict[str, bytes]:
    """The picture by format: `pdf` for print, `svg` for the web."""
    pictures = {}
    with style.context(STYLE, after_reset=True):
        canvas = Canvas(figure.size, layout="constrained")
        figure.draw(canvas)
        for kind, metadata in _UNDATED.items():
            canvas.savefig(file := BytesIO(), format=kind, metadata=metadata)
            canvas.set_layout_engine("none")  # laying out is the slow part, and once is enough
            pictures[kind] = file.getvalue()
    return pictures
