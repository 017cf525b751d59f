"""Lucas-Kanade alignment. A warp M is 3 x 3, and takes (x, y, 1) from template to image."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats, inverse


def ic_update(M: ArrayLike, dM: ArrayLike) -> Array:
    """The inverse compositional update M dM^-1, for 3 x 3 homogeneous affine matrices."""
    M, dM = floats(M), floats(dM)
    linear = M[:, :2] @ inverse(
        dM[:2, :2], "dM flattens the plane, so it has no inverse"
    )
    return np.column_stack([linear, M[:, 2] - linear @ dM[:2, 2]])
