"""Blurring, differentiating and resampling images, for the topics that need them."""

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from .arrays import BLOCK, Array, floats

Border = Literal["replicate", "zero", "valid"]


def gaussian(size: int, sigma: float) -> Array:
    """A 1-D Gaussian kernel that sums to 1. Its outer square is MATLAB's fspecial."""
    kernel = np.exp(-((np.arange(size) - (size - 1) / 2) ** 2) / (2 * sigma**2))
    return kernel / kernel.sum()


def box(size: int) -> Array:
    """A 1-D kernel that averages `size` pixels."""
    return np.full(size, 1 / size)


def blur(image: ArrayLike, kernel: ArrayLike, border: Border = "replicate") -> Array:
    """The image (h x w) correlated with a 1-D kernel of odd size, down and then across.

    Beyond the border, pixels repeat or are 0; "valid" drops results that would use them.
    """
    kernel = floats(kernel)
    result = _pad(floats(image), len(kernel) // 2, border)
    for _ in range(2):  # down the columns, filtering is a fast matrix-vector product
        windows = sliding_window_view(np.ascontiguousarray(result), len(kernel), axis=0)
        result = (windows @ kernel).T
    return result


def derivatives(
    image: ArrayLike, kernel: ArrayLike, border: Border = "replicate"
) -> tuple[Array, Array]:
    """The blurred central differences of the image (h x w): down, then across.

    They are per pixel, so a ramp gives its slope. With the "valid" border, each side
    loses len(kernel) // 2 + 1 pixels.
    """
    I = _pad(floats(image), np.size(kernel) // 2 + 1, border)
    down, across = I[2:, 1:-1] - I[:-2, 1:-1], I[1:-1, 2:] - I[1:-1, :-2]
    return blur(down / 2, kernel, "valid"), blur(across / 2, kernel, "valid")


def sample(image: ArrayLike, x: ArrayLike, y: ArrayLike) -> Array:
    """The image (h x w, or h x w x c) at columns x and rows y, interpolated bilinearly.

    The result has the shape of x and y, and then the channels. The border repeats.
    """
    image, xs, ys = floats(image), floats(x).ravel(), floats(y).ravel()
    h, w = image.shape[:2]
    planes = np.ascontiguousarray(image.reshape(h * w, -1).T)
    result = np.empty((len(planes), len(xs)))
    for start in range(0, len(xs), BLOCK):
        part = slice(start, start + BLOCK)
        u, v = xs[part].clip(0, w - 1), ys[part].clip(0, h - 1)
        left, top = np.floor(u), np.floor(v)
        i, u, v = (top * w + left).astype(np.intp), u - left, v - top
        # A neighbour past the last row or column has weight 0, so any pixel will do.
        a, b, c, d = (planes.take(i + j, 1, mode="clip") for j in (0, 1, w, w + 1))
        above, below = a + u * (b - a), c + u * (d - c)
        result[:, part] = above + v * (below - above)
    return result.T.reshape(np.shape(x) + image.shape[2:])


def warp(image: ArrayLike, M: ArrayLike, shape: tuple[int, ...]) -> Array:
    """The picture of this shape whose pixel (x, y) is the image at M (x, y, 1)."""
    x, y = np.arange(shape[1]), np.arange(shape[0])[:, None]
    return sample(image, *(a * x + (b * y + c) for a, b, c in floats(M)[:2]))


def _pad(image: Array, width: int, border: Border) -> Array:
    if border not in ("replicate", "zero", "valid"):
        raise ValueError(f"the border is replicate, zero or valid, not {border!r}")
    if border == "valid":
        return image
    return np.pad(image, width, "edge" if border == "replicate" else "constant")
