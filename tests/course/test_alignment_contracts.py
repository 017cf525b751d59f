"""The alignment sheet's contracts, on code as students write it, with their own choices and their slips."""

from functools import partial

import numpy as np
import pytest
from scipy import ndimage

from workings.properties.checks import check


def sobel(image):
    return [ndimage.sobel(image, axis, mode="nearest") / 8 for axis in (0, 1)]


def zero_padded(image):
    return [ndimage.correlate1d(image, [-0.5, 0, 0.5], axis, mode="constant") for axis in (0, 1)]


def align(image, template, M, update, steps=30, order=1, gradient=np.gradient, blur=0, terms=slice(None)):
    """Forward-additive if there is no update, with plain parameters: the entries of M - I."""
    image, template = (
        ndimage.gaussian_filter(each, blur, radius=2, mode="nearest") for each in (image, template)
    )
    y, x = np.indices(template.shape).reshape(2, -1)
    points = np.array([x, y, np.ones_like(x)])
    slopes = gradient(template if update else image)
    for _ in range(steps):
        sample = partial(
            ndimage.map_coordinates, coordinates=(M @ points)[1::-1], order=order, mode="nearest"
        )
        gy, gx = (g.ravel() if update else sample(g) for g in slopes)
        J, step = np.vstack([gx * points, gy * points])[terms], np.zeros(9)
        step[:6][terms] = np.linalg.solve(J @ J.T, J @ (sample(image) - template.ravel()))
        M = update(M, np.eye(3) + step.reshape(3, 3)) if update else M - step.reshape(3, 3)
    return M


forward = partial(align, update=None)
inverse = partial(align, update=lambda M, dM: M @ np.linalg.inv(dM))


def weights(x, y, lam, spectrum=lambda xf: abs(xf) ** 2):
    return np.fft.ifft2(np.fft.fft2(y) / (spectrum(np.fft.fft2(x)) + lam)).real


def colour_filter(x, y, lam, pooled=sum, numerator=np.asarray):
    hats = [np.fft.fft2(x[..., c]) for c in range(3)]
    alpha = np.fft.fft2(y) / (pooled([abs(xf) ** 2 for xf in hats]) + lam)
    return np.dstack(np.fft.ifft2(numerator(hats) * alpha).real)


RIGHT = [
    ("forward-additive", forward),
    ("forward-additive", partial(forward, gradient=sobel, blur=3, steps=15)),
    ("inverse-compositional", partial(inverse, blur=3)),
    ("inverse-compositional", lambda image, template, M: [M, inverse(image, template, M, order=0)]),
    ("kernel-filter", weights),
    ("multichannel-filter", colour_filter),
]
WRONG = [
    ("forward-additive", partial(forward, steps=1), "within a pixel"),
    ("forward-additive", partial(forward, terms=[2, 5]), "within a pixel"),
    ("forward-additive", partial(forward, gradient=lambda image: np.gradient(image)[::-1]), ""),
    ("inverse-compositional", partial(align, update=lambda M, dM: np.linalg.inv(dM) @ M), ""),
    ("inverse-compositional", partial(align, update=lambda M, dM: M @ dM), ""),
    ("inverse-compositional", partial(align, update=lambda M, dM: M - dM + np.eye(3)), ""),
    ("inverse-compositional", partial(inverse, gradient=zero_padded), "within a pixel"),
    ("inverse-compositional", lambda image, template, M: M[:2].ravel(), "not a warp"),
    ("kernel-filter", partial(weights, spectrum=np.square), "leaves the conjugate out"),
    ("kernel-filter", partial(weights, spectrum=abs), ""),
    ("multichannel-filter", partial(colour_filter, pooled=np.array), "each channel on its own"),
    ("multichannel-filter", partial(colour_filter, numerator=np.conj), "MOSSE"),
]


@pytest.mark.parametrize(("contract", "function"), RIGHT)
def test_a_right_version_passes(contract, function):
    verdict = check(contract, function)
    assert verdict, str(verdict)


@pytest.mark.parametrize(("contract", "function", "cause"), WRONG)
def test_a_slip_is_caught(contract, function, cause):
    verdict = check(contract, function)
    assert verdict.verdict == "wrong"
    assert cause in str(verdict)
