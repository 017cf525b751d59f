"""End-to-end contracts for Lucas-Kanade: from a start nearby, it recovers the warp that cut the template."""

from functools import partial

import numpy as np

from .. import derivations
from ..checking.contracts import Contract, Convention
from ..checking.inputs import Array, Draw
from ..checking.running.calls import Arguments

PIXELS = 1.0  # for a corner. Blurring the template, or nearest-pixel sampling, can cost over half of it.
SWAP = np.eye(3)[[1, 0, 2]]


def _corners(template: Array) -> Array:
    y, x = np.subtract(template.shape, 1)
    return np.array([[0, x, 0, x], [0, 0, y, y], [1, 1, 1, 1]])


def _planted(draw: Draw) -> Arguments:
    """Smooth waves in every direction, so that any blur, gradient and interpolation will do."""
    rng, shape = draw.rng, draw.choice((30, 30), (30, 36), (35, 30))
    directions = (np.arange(8) + rng.random(8)) * np.pi / 8
    waves = 2 * np.pi / rng.uniform(18, 34, 8) * [np.cos(directions), np.sin(directions)]
    phases = rng.uniform(0, 2 * np.pi, 8)

    def picture(M: Array, shape: tuple[int, int]) -> Array:
        y, x = np.indices(shape)
        return 128 + 15 * np.cos(np.dstack([x, y, x * 0 + 1]) @ M[:2].T @ waves + phases).sum(axis=2)

    def about_the_middle(angle: float, stretch: float, place: Array) -> Array:
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        linear = turn @ (np.eye(2) + rng.uniform(-stretch, stretch, (2, 2)))
        return np.vstack([np.column_stack([linear, place - linear @ middle]), [0, 0, 1]])

    middle, heading = np.array(shape[::-1]) / 2, rng.uniform(0, 2 * np.pi)
    # A large turn tells composition from addition, and one order of composition from the other.
    truth = about_the_middle(draw.choice(0.3, 2.2, -0.6, -2.0), 0.1, rng.uniform([52, 44], [60, 52]))
    slip = about_the_middle(
        draw.choice(0.07, -0.07), 0.05, middle + 3.5 * np.array([np.cos(heading), np.sin(heading)])
    )
    image, template = picture(np.eye(3), (96, 112)), picture(truth, shape)
    draw.require(_is_well_posed(template))
    return {"image": image, "template": template, "M": truth @ slip, "truth": truth}


def _is_well_posed(template: Array) -> bool:
    """Whether every affine movement changes the template, so that small errors cannot move the answer far."""
    gy, gx = np.gradient(template)
    y, x = (2 * index / index.max() - 1 for index in np.indices(template.shape))
    return bool(np.linalg.cond(np.array([g * k for g in (gx, gy) for k in (x, y, 1)]).reshape(6, -1)) < 4.5)


def _last(got: Array) -> Array:
    """The final warp, as 3 x 3, from one warp or from all of them."""
    warps = np.asarray(got, float)
    if warps.ndim not in (2, 3) or warps.shape[-2:] not in [(3, 3), (2, 3)]:
        raise ValueError(f"an array of shape {warps.shape} is not a warp or a list of warps")
    return np.vstack([(warps[-1] if warps.ndim == 3 else warps)[:2], [0, 0, 1]])


def _errors(got: Array, template: Array, truth: Array) -> dict[str, float]:
    misses = np.linalg.norm((_last(got) - truth) @ _corners(template), axis=0)
    return {"each corner of the template ends within a pixel of its place": float(misses.max())}


JOB = (
    " Lucas-Kanade alignment of a template to an image, both grey floats from 0 to 255. A warp is a 3 x 3"
    " affine matrix that takes (x, y, 1) in the template to the image, with x the column, counted from 0. M"
    " is a start a few pixels from the answer; it may turn the template by any angle. Iterate, say 30"
    " times, and return the last warp or the list of all. Only the result is checked, not the method."
)
_alignment = partial(
    Contract,
    inputs=_planted,
    independent=False,
    errors=_errors,
    tolerance=PIXELS,
    conventions=[
        Convention(
            "points are (row, column)",
            lambda M: {"M": SWAP @ M @ SWAP},
            lambda got: SWAP @ _last(got) @ SWAP,
            stated=True,
        ),
        Convention(
            "warps take the image to the template",
            lambda M: {"M": np.linalg.inv(M)},
            lambda got: np.linalg.inv(_last(got)),
            stated=True,
        ),
    ],
    count=8,
    seconds=30,
)
forward_additive = _alignment(
    "forward-additive",
    "forward_additive(image, template, M)",
    "Forward-additive" + JOB,
    reference="workings.impl.alignment:forward_additive",
)
inverse_compositional = _alignment(
    "inverse-compositional",
    "inverse_compositional(image, template, M)",
    "Inverse-compositional" + JOB,
    reference="workings.impl.alignment:inverse_compositional",
)

corners = Contract(
    "warped-corners",
    "corners(M, shape)",
    "Where the 3 x 3 affine warp M puts the corner pixels of a template of this shape (h, w): 4 x 2, with"
    " rows (x, y), clockwise from the top left.",
    formula=lambda: derivations.affine_motion.predicted_flow().results["V"],
    reference="workings.impl.alignment:corners",
    inputs=lambda draw: {"M": draw.affine(), "shape": (draw.size(2), draw.size(3))},
    answer=lambda formula, M, shape: formula(
        A=M[:2, [2, 0, 1]], X=_corners(np.empty(shape)).T[[0, 1, 3, 2], :2]
    ),
    count=12,
)
