"""The closed forms of impl, against SciPy, exact arithmetic and the sheets' own numbers."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.linalg import LinAlgError
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, stats

from workings.impl import (
    affine_motion,
    alignment,
    aperture,
    cameras,
    gaussians,
    pca,
    projection,
    shape_models,
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_projection_of_integers_and_rows():
    assert_allclose(projection.project([[3, 4], [-5, 0]], [1, 0], [2, 2]), [[4, 3], [-2, -3]])
    assert_allclose(projection.projection_matrix([3, 4]) * 25, [[9, 12], [12, 16]])
    with pytest.raises(ValueError, match="zero vector"):
        projection.project([1, 2], [0, 0], [0, 0])


def test_covariance_is_exact_far_from_the_origin():
    q = np.array([[1, 1], [3, 0], [-1, -1]])
    assert_allclose(pca.covariance(q + 10**8), np.array([[8, 2], [2, 2]]) / 3, rtol=1e-14)
    assert_allclose(pca.covariance(np.uint8([[255], [0]])), [[127.5**2]])


def clouds():
    rng = np.random.default_rng(1)
    decaying = rng.normal(size=(400, 300)) * 0.95 ** np.arange(300)
    tied = np.diag(np.r_[[9.0] * 6, np.linspace(5, 1, 294)])
    return {
        "small": rng.normal(size=(9, 7)),
        "wide": rng.normal(size=(8, 40)),
        "wide, of low rank": rng.normal(size=(8, 2)) @ rng.normal(size=(2, 40)),
        "decaying": decaying,
        "tiny": decaying * 1e-6,
        "far": decaying + 1e8,
        "flat spectrum": rng.normal(size=(320, 300)),
        "tied": np.vstack([tied, -tied]),
        "all tied": np.eye(300),
        "rank 2": rng.normal(size=(320, 2)) @ rng.normal(size=(2, 300)),
        "constant": np.ones((320, 300)),
        "some constant": rng.integers(0, 256, (30, 12), np.uint8) * np.uint8([1, 0] * 6),
        "few vary": rng.normal(size=(30, 8)) * [1, 1, 0, 0, 0, 0, 0, 0],
    }


@pytest.mark.parametrize("name", clouds())
def test_pca_leaves_the_least_residual(name):
    q = clouds()[name]
    q.flags.writeable = False
    space = pca.pca(q, 5)
    centred = q - q[0].astype(float)
    centred -= centred.mean(axis=0)
    kept = np.linalg.norm(centred @ space["basis"], axis=0)
    assert_allclose(kept, linalg.svdvals(centred)[:5], atol=1e-7 * kept[0], rtol=1e-9)
    assert_allclose(space["basis"].T @ space["basis"], np.eye(5), atol=1e-10)
    assert_allclose(space["centroid"], q.mean(axis=0), atol=1e-12)


def test_points_of_the_subspace_survive_compression(rng):
    q = rng.normal(size=(20, 2)) @ rng.normal(size=(2, 5)) + 7
    space = pca.pca(q, 2)
    assert_allclose(pca.embed(pca.compress(q, space), space), q)
    with pytest.raises(ValueError, match="from 1 to 4"):
        pca.pca(q, 5)


def test_components_needed():
    assert [pca.components_needed([0.19, 1.19], p) for p in (0.86, 0.87, 1)] == [1, 2, 2]
    assert pca.components_needed([0.1] * 10, 0.8) == 8


def test_principal_bands_are_uncorrelated_and_not_centred(rng):
    bands = rng.normal(size=(7, 9, 3)) @ rng.normal(size=(3, 3)) + 50
    components, variances, A = pca.principal_bands(bands)
    assert_allclose(np.cov(components.reshape(-1, 3).T, bias=True), np.diag(variances), atol=1e-10)
    assert_allclose(components @ A.T, bands)
    assert list(variances) == sorted(variances, reverse=True)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e8)])
def test_classify_picks_the_greatest_density(rng, scale, offset):
    roots = rng.normal(size=(4, 3, 6)) * scale
    x, means = (rng.normal(size=(n, 3)) * 3 * scale + offset for n in (9000, 4))
    covs = roots @ roots.swapaxes(1, 2)
    logs = [stats.multivariate_normal(m, c).logpdf(x) for m, c in zip(means, covs, strict=True)]
    assert_array_equal(gaussians.classify(x, means, covs), np.argmax(logs, axis=0))
    assert_allclose(gaussians.discriminants(x, means, covs).T, logs + 1.5 * np.log(2 * np.pi), atol=1e-8)


def test_fit_gaussians():
    means, covs = gaussians.fit_gaussians([[0], [10], [2], [16]], [3, 7, 3, 7])
    assert (means.tolist(), covs.tolist()) == ([[1], [13]], [[[1]], [[9]]])


def test_plane_motion_is_the_cross_product(rng):
    (cx, cy, c0), omega, T, (x, y, _) = rng.normal(size=(4, 3))
    V = np.cross(omega, [x, y, cx * x + cy * y + c0]) + T
    assert_allclose(affine_motion.plane_motion((cx, cy, c0), omega, T) @ [1, x, y], V[:2])


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_fit_affine(rng, scale):
    points, flow = rng.normal(size=(2, 9, 2))
    expected = linalg.lstsq(np.c_[np.ones(9), points], flow)[0].T
    assert_allclose(affine_motion.fit_affine(points * scale, flow) * [1, scale, scale], expected)
    with pytest.raises(LinAlgError, match="collinear"):
        affine_motion.fit_affine((np.outer(points[:, 0], [0.3, 0.7]) + 1e8) * scale, flow)


def test_star_displacement():
    d = aperture.star_displacement([[3, 4], [0, 4]], [-0.2, 2], 7)
    assert_allclose([d @ [-0.6, -0.8], d @ [0, -1]], [-0.2, 2])
    with pytest.raises(LinAlgError, match="aperture"):
        aperture.star_displacement([[0.1, 0.3], [0.3, 0.9]], [1, 1], 7)


def test_ic_update_with_a_reflection_and_a_large_shift():
    M, dM = [[2, 1, 5], [0, 3, 7], [0, 0, 1]], [[0, 3, 10**8], [7, 0, 0], [0, 0, 1]]
    third, seventh = Fraction(1, 3), Fraction(1, 7)
    undo = np.array([[0, seventh, 0], [third, 0, -third * 10**8], [0, 0, 1]])
    assert_allclose(alignment.ic_update(M, dM), (M @ undo).astype(float), rtol=1e-14)
    with pytest.raises(LinAlgError):
        alignment.ic_update(M, [[1, 2, 0], [2, 4, 0], [0, 0, 1]])


def test_pose_turns_x_towards_y():
    assert_allclose(shape_models.pose([[1, 0]], 2, np.pi / 2, [5, 5]), [[5, 7]])


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_shape_model_finds_the_planted_mode_and_its_parameters(rng, scale):
    base, mode = rng.normal(size=(2, 8, 2)) * scale
    poses = [(rng.uniform(0.5, 2), rng.uniform(-3, 3), rng.normal(size=2) * scale) for _ in range(12)]
    shapes = [shape_models.pose(base + rng.normal() * 0.2 * mode, *pose) for pose in poses]
    model = shape_models.train_shape_model(shapes, 0.99)
    assert model.modes.shape == (16, 1)
    parameters = (3, -2, [scale, 2 * scale], [0.3 * scale])
    found = shape_models.fit_shape(model, shape_models.shape_instance(model.mean, model.modes, *parameters))
    assert_allclose(np.hstack(found), np.hstack(parameters), rtol=1e-8)
    rigid = shape_models.train_shape_model([shape_models.pose(base, *pose) for pose in poses])
    assert rigid.modes.shape == (16, 0)


def test_cameras(rng):
    A = cameras.camera_matrix([[2, 0, 1], [0, 2, 1], [0, 0, 1]], np.eye(3), [0, 0, 1])
    assert_allclose(cameras.project_points(1e-9 * A, [[3, 6, 2]]), [[3, 5]])
    p, v = rng.normal(size=(2, 3))
    ahead, behind, far = cameras.project_points(A, [p + 1e-6 * v, p - 1e-6 * v, p + 1e9 * v])
    assert_allclose(cameras.line_direction(A, p, v), (ahead - behind) / 2e-6, rtol=1e-6)
    assert_allclose(cameras.vanishing_point(A, v), far, rtol=1e-6)
    with pytest.raises(ValueError, match="infinity"):
        cameras.project_points(A, [[1, 1, -1]])
