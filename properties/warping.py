"""Contracts for warping along the optical flow. What the sheet leaves open is the student's choice."""

from collections.abc import Callable
from itertools import product

import numpy as np

from ..checking.comparing import distance
from ..checking.contracts import Contract, Convention, Expected, Law
from ..checking.inputs import Array, Draw
from ..checking.running.calls import Arguments

SWAPPED = "the flow is (rows down, columns right)"
LAYOUT = (
    " A frame is h x w or h x w x 3. A flow is h x w x 2, and holds each pixel's (u, v): u columns to the"
    " right and v rows down."
)


def _grid(flow: Array) -> Array:
    """Each pixel's (x, y), in the shape of the flow."""
    return np.moveaxis(np.indices(flow.shape[:2])[::-1], 0, 2)


def _rows(frame: Array) -> Array:
    """A row of floats for each pixel, in reading order."""
    return frame.reshape(frame.shape[0] * frame.shape[1], -1).astype(float)


def _read(frame: Array, places: Array) -> Array:
    """Bilinearly: a pixel's weight falls from 1 to 0 over the distance 1 along each axis."""
    weights = np.maximum(1 - abs(_rows(places)[:, None] - _rows(_grid(frame))), 0).prod(axis=2)
    return (weights @ _rows(frame)).reshape(frame.shape)


def _within(places: Array) -> Array:
    return np.clip(places, 0, [places.shape[1] - 1, len(places) - 1])


def _reaches(flow: Array, t: float, *roundings: Callable[[Array], Array]) -> Array:
    """Whether the place of each row is reached by the pixel of each column."""
    grid, carried = _rows(_grid(flow)), _rows(_grid(flow) + t * flow)
    return np.any([grid[:, None] == rounded(carried) for rounded in roundings], axis=0).all(axis=2)


def _footage(draw: Draw) -> Arguments:
    shape = (draw.size(2, 9), draw.size(3, 12))
    flow = draw.rng.uniform(-3.4, 3.4, (*shape, 2))
    if draw.style.pattern == "flat":
        flow[...] = flow[0, 0]
    shape = (*shape, *draw.choice((), (3,)))
    flow = draw.typed(flow.round()) if draw.whole else flow
    return {"i0": draw.image(*shape), "i1": draw.image(*shape), "flow": flow, "t": draw.fraction()}


def _without_halves(draw: Draw) -> Arguments:
    """So that it does not matter which way a half is rounded."""
    footage = _footage(draw)
    footage["flow"] += abs(footage["t"] * footage["flow"] % 1 - 0.5) < 1e-6
    return footage


def _forward(i0: Array, flow: Array, t: float) -> Expected:
    reaches = _reaches(flow, t, np.round)
    last = reaches.cumsum(axis=1).argmax(axis=1)
    return Expected(
        (_rows(i0)[last] * reaches.any(axis=1, keepdims=True)).reshape(i0.shape), {"reaches": reaches}
    )


def _holds_one_of(got: Array, values: Array, allowed: Array) -> Array:
    """For each place, whether it has the value of a pixel that is allowed there. Single precision will do."""
    is_same = np.isclose(_rows(got)[:, None], _rows(values), rtol=2e-7, atol=0).all(axis=2)
    return (is_same & allowed).max(axis=1)


def _share(places: Array | np.bool_) -> float:
    return float(places.mean())


def _forward_errors(got: Array, i0: Array, reaches: Array) -> dict[str, float]:
    is_hole = ~reaches.any(axis=1)
    return {
        "each place gets a pixel that lands on it": _share(~_holds_one_of(got, i0, reaches) & ~is_hole),
        "a place that no pixel reaches is 0": _share(np.nan_to_num(_rows(got)).any(axis=1) & is_hole),
    }


def _staying_in_view(draw: Draw) -> Arguments:
    """So that no colour is wanted from outside the second frame."""
    footage = _footage(draw)
    flow, grid = footage["flow"], _grid(footage["flow"])
    ends = grid + flow
    footage["flow"] = np.where(ends == _within(ends), flow, _within(ends) - grid).astype(flow.dtype)
    return footage


def _carried_flow(i0: Array, i1: Array, flow: Array, t: float, sign: int = 1) -> Expected:
    """`wins` has the winners for each usual norm, and each usual way to read i1 between its pixels."""
    reaches, ends = _reaches(flow, t, np.floor, np.ceil), _grid(flow) + flow
    slack, wins = 1e-12 * abs(_rows(i1)).max(), []
    for places, order in product(
        (ends, np.round(ends), np.floor(ends + 0.5), np.floor(ends)), (2, 1, np.inf)
    ):
        differences = sign * np.linalg.norm(_rows(i0) - _rows(_read(i1, places)), order, axis=1)
        rivals = np.where(reaches, differences, np.inf)
        wins.append(reaches & (rivals <= rivals.min(axis=1, keepdims=True) + slack))
    carried = np.where(reaches.any(axis=1, keepdims=True), _rows(flow)[wins[0].argmax(axis=1)], np.nan)
    return Expected(carried.reshape(flow.shape), {"reaches": reaches, "wins": wins})


def _flow_errors(got: Array, flow: Array, reaches: Array, wins: list[Array]) -> dict[str, float]:
    is_hole, has_arrived = ~reaches.any(axis=1), _holds_one_of(got, flow, reaches)
    return {
        "each velocity goes to the places around where it lands": _share(~has_arrived & ~is_hole),
        "in a collision the least colour difference wins": min(
            _share(has_arrived & ~_holds_one_of(got, flow, each)) for each in wins
        ),
        "a place that no velocity reaches is NaN": _share(~np.isnan(_rows(got)).all(axis=1) & is_hole),
    }


def _at_time_t(draw: Draw) -> Arguments:
    footage = _footage(draw)
    return {"i0": footage["i0"], "flow_t": footage["flow"], "t": footage["t"]}


def _backward(i0: Array, flow_t: Array, t: float) -> Array:
    return _read(i0, _within(_grid(flow_t) - t * flow_t))


def _backward_errors(got: Array, expected: Array, i0: Array, flow_t: Array, t: float) -> dict[str, float]:
    places = _grid(flow_t) - t * flow_t
    gap = abs(got - expected)[(places == _within(places)).all(axis=2)].max(initial=0)
    is_rounded = i0.dtype == np.uint8 and (got % 1 == 0).all() and gap <= 1 + 1e-9
    return {"each pixel reads i0 bilinearly": 0 if is_rounded else gap / (abs(_rows(i0)).max() or 1)}


forward_warp = Contract(
    "forward-warp",
    "forward_warp(i0, flow, t)",
    "The frame in which each pixel of i0 has moved by t times its velocity, to the nearest pixel. Those that"
    " leave the frame are dropped. Of pixels that collide, keep any one. Holes are 0." + LAYOUT,
    reference="workings.impl.interpolation:forward_warp",
    inputs=_without_halves,
    independent=False,
    answer=_forward,
    errors=_forward_errors,
    tolerance=0,
    laws=[
        Law("twice the flow for half the time is the same", lambda flow, t: {"flow": 2 * flow, "t": t / 2})
    ],
    mistakes={
        "moves against the flow": lambda i0, flow, t: _forward(i0, flow, -t).value,
        "moves the whole way whatever t is": lambda i0, flow: _forward(i0, flow, 1).value,
    },
    conventions=[Convention(SWAPPED, lambda flow: {"flow": flow[..., ::-1]}, stated=True)],
)

warp_flow = Contract(
    "flow-warp",
    "warp_flow(i0, i1, flow, t)",
    "The flow at time t. The velocity of (x, y) goes to the places that rounding x + t*u and y + t*v down"
    " or up leads to. In a collision the least colour difference |i0(x, y) - i1(x + u, y + v)| wins. Holes"
    " are NaN:"
    " do not fill them here." + LAYOUT,
    reference="workings.impl.interpolation:warp_flow",
    inputs=_staying_in_view,
    answer=_carried_flow,
    errors=_flow_errors,
    tolerance=0,
    laws=[Law("it does not depend on the frames' contrast", lambda i0, i1: {"i0": 2 * i0, "i1": 2 * i1})],
    mistakes={
        "keeps the greatest colour difference": lambda i0, i1, flow, t: (
            _carried_flow(i0, i1, flow, t, -1).value
        ),
        "marks holes with 0": lambda i0, i1, flow, t: np.nan_to_num(_carried_flow(i0, i1, flow, t).value),
    },
    conventions=[
        Convention(SWAPPED, lambda flow: {"flow": flow[..., ::-1]}, lambda got: got[..., ::-1], stated=True)
    ],
)

backward_warp = Contract(
    "backward-warp",
    "backward_warp(i0, flow_t, t)",
    "The frame whose pixel (x, y) is i0 at (x - t*u, y - t*v), read bilinearly. Where that lies outside i0,"
    " any"
    " value will do. For a uint8 frame return floats, or uint8 within 1." + LAYOUT,
    reference="workings.impl.interpolation:backward_warp",
    inputs=_at_time_t,
    answer=_backward,
    errors=_backward_errors,
    tolerance=1e-5,
    laws=[
        Law(
            "twice the flow for half the time is the same",
            lambda flow_t, t: {"flow_t": 2 * flow_t, "t": t / 2},
        )
    ],
    mistakes={
        "reads along the flow, not against it": lambda i0, flow_t, t: _backward(i0, flow_t, -t),
        "goes back the whole way whatever t is": lambda i0, flow_t: _backward(i0, flow_t, 1),
        "reads the nearest pixel": lambda i0, flow_t, t: _backward(i0, np.round(t * flow_t), 1),
    },
    conventions=[Convention(SWAPPED, lambda flow_t: {"flow_t": flow_t[..., ::-1]}, stated=True)],
)


def _with_holes(draw: Draw) -> Arguments:
    """The rim is known, and the flow is affine, so any linear interpolation gives the same."""
    shape = (draw.size(4, 9), draw.size(4, 12))
    truth = _grid(np.empty(shape)) @ draw.rng.normal(size=(2, 2)) + draw.rng.normal(size=2)
    is_hole = np.pad(draw.rng.random(np.subtract(shape, 2)) < 0.5, 1)
    return {"flow": np.where(is_hole[..., None], np.nan, truth), "truth": truth}


fill_holes = Contract(
    "fill-holes",
    "fill_holes(flow)",
    "The flow (h x w x 2) with its holes, which are NaN, interpolated linearly from the velocities around"
    " them. No hole touches the border.",
    reference="workings.impl.interpolation:fill_holes",
    inputs=_with_holes,
    answer=lambda truth: truth,
    tolerance=1e-5,
    count=12,
)


def _sliding_ramp(draw: Draw) -> Arguments:
    """Bilinear reading is exact on a ramp, and in one motion no collision matters."""
    grid = _grid(np.empty((draw.size(12, 16), draw.size(14, 18))))
    slope, velocity, t = draw.rng.normal(size=2), draw.rng.uniform(-3, 3, 2), draw.rng.uniform(0.2, 0.8)
    i0, i1, truth = ((grid - time * velocity) @ slope for time in (0, 1, t))
    return {"i0": i0, "i1": i1, "flow": np.zeros(grid.shape) + velocity, "t": t, "truth": truth}


interpolate_frame = Contract(
    "interpolate-frame",
    "interpolate_frame(i0, i1, flow, t)",
    "The frame at time t, from the flow that carries i0 to i1: warp the flow forward, fill its holes, and"
    " read i0 backward, bilinearly. It is tried on translations, and judged 4 pixels in from the border."
    + LAYOUT,
    reference="workings.impl.interpolation:interpolate_frame",
    inputs=_sliding_ramp,
    answer=lambda truth: truth,
    errors=lambda got, truth: {"it shows the scene at time t": distance(got[4:-4, 4:-4], truth[4:-4, 4:-4])},
    tolerance=1e-5,
    count=8,
)
