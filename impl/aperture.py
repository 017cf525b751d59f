"""The aperture problem: what local gradients tell about motion."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats, inverse


def star_displacement(
    points: ArrayLike, normal_components: ArrayLike, sigma: float
) -> Array:
    """The displacement d of the star exp(-|x|^2 / sigma^2), from two measurements.

    points is 2 x 2, with a point in each row. At each, g'd is given, where g is the unit
    gradient. It points at the peak, so sigma does not change the result.
    """
    slopes = -2 * floats(points) / sigma**2  # the gradient, over the positive brightness
    undo = inverse(slopes, "the points are in line with the peak: the aperture problem")
    return undo @ (floats(normal_components) * np.linalg.norm(slopes, axis=1))
