"""Frames between two frames."""

from numpy.typing import ArrayLike

from .arrays import Array, floats


def cross_fade(i0: ArrayLike, i1: ArrayLike, t: float) -> Array:
    """I_t = (1 - t) I_0 + t I_1, in floats, for two images of one shape."""
    return (1 - t) * floats(i0) + t * floats(i1)
