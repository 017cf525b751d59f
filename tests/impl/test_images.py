"""The image functions of impl, against SciPy, plain loops and planted answers."""

from itertools import product
from math import ceil, floor

import numpy as np
import pytest
from numpy.linalg import LinAlgError
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, ndimage, signal

from workings.impl import affine_motion, alignment, aperture, images, interpolation, ridge
from workings.problems import data

ALIGNERS = [alignment.forward_additive, alignment.inverse_compositional]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def image(rng):
    pixels = rng.integers(0, 256, (22, 14), np.uint8)[::-2]
    pixels.flags.writeable = False
    return pixels


@pytest.mark.parametrize(
    ("border", "mode"), [("replicate", "nearest"), ("zero", "constant"), ("valid", "wrap")]
)
def test_blur_and_derivatives(image, border, mode):
    k = np.array([0.5, 0.3, 0.2])
    slope = np.outer(np.convolve(k, [-0.5, 0, 0.5]), np.pad(k, 1))
    across = np.outer(np.pad(k, 1), np.convolve(k, [-0.5, 0, 0.5]))
    results = [images.blur(image, k, border), *images.derivatives(image, k, border)]
    for result, kernel in zip(results, [np.outer(k, k), slope, across], strict=True):
        expected, rim = ndimage.correlate(image.astype(float), kernel, mode=mode), len(kernel) // 2
        assert_allclose(result, expected[rim:-rim, rim:-rim] if border == "valid" else expected, atol=1e-11)


def test_sample_is_bilinear(rng, image):
    x, y = rng.uniform(-3, 17, (2, 100, 90))
    expected = ndimage.map_coordinates(image.astype(float), [y, x], order=1, mode="nearest")
    assert_allclose(images.sample(image, x, y), expected)
    assert_allclose(images.sample(np.dstack([image, ~image]), x, y), np.dstack([expected, 255 - expected]))


def test_gramian_is_the_weighted_sum(rng):
    gr, gc = rng.integers(-100, 100, (2, 9, 12), np.int8)
    k = aperture.gauss(2)
    g = np.dstack([gr, gc]).astype(float)
    expected = sum(k[i] * k[j] * np.outer(g[2 + i, 5 + j], g[2 + i, 5 + j]) for i, j in np.ndindex(5, 5))
    assert_allclose(aperture.gramian(gr, gc, (4, 7), np.outer(k, k)), expected)
    assert_allclose(aperture.gramians(gr, gc, k)[4, 7], expected)
    for p in [(1, 7), (4, 10), (-4, 7)]:
        with pytest.raises(ValueError, match="leaves the image"):
            aperture.gramian(gr, gc, p, np.outer(k, k))


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_lucas_kanade_step_sees_a_saddle_move_but_not_a_ramp(scale):
    r, c = np.indices((11, 11)) - 5
    w = np.ones((5, 5))
    assert_allclose(
        aperture.lucas_kanade_step(r * c * scale, (r - 0.3) * (c + 1) * scale, (5, 5), w), [0.3, -1]
    )
    with pytest.raises(LinAlgError):
        aperture.lucas_kanade_step((0.1 * r + 0.7 * c) * scale, r * scale, (5, 5), w)


@pytest.mark.parametrize("align", ALIGNERS)
@pytest.mark.parametrize("border", ["replicate", "valid"])
@pytest.mark.parametrize("kernel", [images.gaussian(5, 3), images.gaussian(5, 0.1), images.box(5)])
def test_alignment_recovers_a_known_warp(align, border, kernel):
    face = data.photograph().grey[60:180, 170:290] * 1e-6
    true = np.array([[1.02, 0.03, 21], [-0.02, 0.99, 29.3], [0, 0, 1]])
    template = ndimage.affine_transform(face.T, true, output_shape=(36, 30), order=1).T
    warps = align(face, template, [[1, 0, 20], [0, 1, 30], [0, 0, 1]], 60, kernel, border)
    assert_allclose(warps[-1], true, atol=0.005)


@pytest.mark.parametrize("align", ALIGNERS)
def test_stripes_cannot_be_aligned(align):
    stripes = np.sin(np.indices((40, 40))[1] / 3)
    with pytest.raises(LinAlgError, match="texture"):
        align(stripes, stripes[5:25, 5:25], np.eye(3))


@pytest.mark.parametrize(("shape", "lam"), [((4, 9), 0), ((9, 4), 2), ((9, 4), 1e-12)])
def test_ridge_shrinks_each_singular_direction(rng, shape, lam):
    X, y = rng.normal(size=shape), rng.normal(size=shape[1])
    U, s, Vt = linalg.svd(X, full_matrices=False)
    assert_allclose(ridge.ridge(X, y, lam), U @ (s / (s**2 + lam) * (Vt @ y)), atol=1e-7)


def test_singular_filters_are_reported():
    with pytest.raises(LinAlgError):
        ridge.ridge(np.ones((3, 5)), np.ones(5), 0)
    with pytest.raises(LinAlgError):
        ridge.train_filter(np.full((3, 5), 0.1), np.ones((3, 5)), 0)


@pytest.mark.parametrize("shape", [(5, 4), (4, 7), (1, 3), (3, 5, 3)])
def test_fourier_filters_solve_the_spatial_problem(rng, shape):
    x, y = rng.integers(0, 256, shape, np.uint8), rng.normal(size=shape[:2])
    m = np.ndindex(y.shape)
    X = np.array([[x[i - a, j - b] for a, b in np.ndindex(y.shape)] for i, j in m], float)
    X = np.moveaxis(X, 1, -1).reshape(x.size, y.size)
    assert_array_equal(ridge.circular_shifts(x), X)
    g = linalg.solve(X @ X.T + 10 * np.eye(x.size), X @ y.ravel())
    train = ridge.train_filter if x.ndim == 2 else ridge.train_multichannel_filter
    assert_allclose(train(x, y, 10).ravel(), g, atol=1e-11)
    assert_allclose(X @ ridge.train_kernel_filter(x, y, 10).ravel(), g, atol=1e-11)
    assert_allclose(X @ ridge.kernel_ridge(X.T @ X, y.ravel(), 10), g, atol=1e-11)


@pytest.mark.parametrize("shape", [(3, 5), (4, 2), (1, 1), (25, 30)])
def test_convolve_and_correlate(rng, image, shape):
    g, (h, w) = rng.normal(size=shape), shape
    expected = signal.convolve2d(image, g)[h // 2 : h // 2 + 11, w // 2 : w // 2 + 14]
    assert_allclose(ridge.convolve(image, g), expected, atol=1e-9)
    assert_allclose(ridge.convolve(np.dstack([image] * 2), np.dstack([g, 2 * g])), 3 * expected, atol=1e-9)
    expected = ndimage.correlate(image.astype(float), g, mode="constant", origin=(h % 2 - 1, w % 2 - 1))
    assert_allclose(ridge.correlate(image, g), expected, atol=1e-9)


@pytest.mark.parametrize("shape", [(3, 5), (4, 4)])
def test_a_filter_trained_on_sub_images_responds_with_its_labels(image, shape):
    X, y = ridge.sub_images(image, (5, 7), shape), ridge.gaussian_labels(shape)
    response = ridge.correlate(image, ridge.ridge(X, y.ravel(), 0).reshape(shape))
    assert_allclose(response[4:7, 6:9], np.exp(-np.array([[2, 1, 2], [1, 0, 1], [2, 1, 2]]) / 5))


def test_cross_fade_does_not_wrap():
    assert interpolation.cross_fade(np.uint8([200]), np.uint8([0]), 0.25) == 150


def test_warps_follow_the_sheet_pixel_by_pixel(rng):
    i0, i1 = rng.integers(0, 256, (2, 7, 9, 3), np.uint8)
    flow = rng.integers(-8, 9, (7, 9, 2)) / 2
    flow[2, 3] = np.nan
    forward, flow_t, least = np.zeros(i0.shape), np.full(flow.shape, np.nan), np.full((7, 9), np.inf)
    for y, x in np.argwhere(~np.isnan(flow[..., 0])):
        u, v = flow[y, x]
        xt, yt = x + u / 2, y + v / 2
        if -0.5 <= xt < 8.5 and -0.5 <= yt < 6.5:
            forward[floor(yt + 0.5), floor(xt + 0.5)] = i0[y, x]
        at = [[y + v] * 3, [x + u] * 3, range(3)]
        change = np.linalg.norm(i0[y, x] - ndimage.map_coordinates(i1, at, float, 1, "nearest"))
        for r, c in product([floor(yt), ceil(yt)], [floor(xt), ceil(xt)]):
            if 0 <= r < 7 and 0 <= c < 9 and change < least[r, c]:
                flow_t[r, c], least[r, c] = (u, v), change
    assert_array_equal(interpolation.forward_warp(i0, flow, 0.5), forward)
    assert_array_equal(interpolation.warp_flow(i0, i1, flow, 0.5), flow_t)


def test_holes_in_an_affine_flow_are_filled_exactly():
    flow = np.dstack(np.indices((6, 7))) @ [[1.0, 2], [3, -1]]
    holed = flow.copy()
    holed[3] = holed[1:5, 2:4] = np.nan
    assert_allclose(interpolation.fill_holes(holed), flow)
    with pytest.raises(ValueError, match="no velocity"):
        interpolation.fill_holes(holed * np.nan)
    with pytest.raises(ValueError, match="holes"):
        interpolation.backward_warp(flow, holed, 0.5)


def test_the_frame_halfway_through_a_translation(image):
    i1, flow = np.roll(image, (2, 4), (0, 1)), np.full((11, 14, 2), [4, 2])
    assert_allclose(interpolation.interpolate_frame(image, i1, flow, 0.5)[1:, 2:], image[:-1, :-2])


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("noise", [0, 0.02])
def test_segmentation_recovers_planted_motions(seed, noise):
    rng = np.random.default_rng(seed)
    y, x = np.indices((61, 83))
    truth = np.where(np.hypot(x - 40, y - 30) < 15, 2, x > y + 10)
    models = rng.normal(size=(3, 2, 3)) * [3, 0.05, 0.05]
    flow = np.einsum("hwij,jhw->hwi", models[truth], [x**0, x, y]) + rng.normal(size=(61, 83, 2)) * noise
    assert_allclose(affine_motion.block_models(flow)[9], models[1], atol=1e-9 + 20 * noise)
    flow[3, 3] = np.nan
    labels, found = affine_motion.segment_motion(flow, 3)
    renamed = labels[[60, 0, 30], [0, 82, 40]]
    assert labels[3, 3] == -1
    assert np.mean(labels == renamed[truth]) > 0.99
    assert_allclose(found[renamed], models, atol=1e-9 + noise)


def test_the_default_blur_does_not_overshoot_on_fine_texture():
    fur = data.photograph("chelsea").grey
    recovered = 0
    for x, y in np.ndindex(4, 3):
        true = np.array([[3, 0, 30 + 80 * x], [0, 3, 30 + 60 * y], [0, 0, 1]])
        start = true + [[0, 0, 3], [0, 0, -3], [0, 0, 0]]
        found = alignment.inverse_compositional(fur, images.warp(fur, true, (30, 30)), start)[-1]
        recovered += np.allclose(found, true, atol=0.05)
    assert recovered >= 10
