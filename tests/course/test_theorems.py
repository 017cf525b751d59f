"""Learning, estimation, rotations and two views: all is proved, and the contracts tell right from wrong."""

import numpy as np
import pytest
from numpy.linalg import inv, norm

from workings import check, derivations, impl
from workings.checking.checks import battery_for
from workings.checking.faults import faults_of
from workings.checking.running.calling import in_process
from workings.checking.styles import KINDS
from workings.properties.checks import contract_named

TOPICS = ["learning", "estimation", "rotations", "two_views"]
DERIVATIONS = {
    f"{topic}.{name}": board
    for topic in TOPICS
    for name, board in vars(getattr(derivations, topic)).items()
    if hasattr(board, "__wrapped__")
}
learning, rotations, views = impl.learning, impl.rotations, impl.two_views
skew = rotations.skew


@pytest.mark.parametrize("name", DERIVATIONS)
def test_every_step_is_proved(name):
    steps = [step for step in DERIVATIONS[name]().steps if not step.is_definition]
    assert {step.verdict.standing for step in steps} == {"proved"}


def unscaled_attention_backward(Q, K, V, G):
    G_Q, G_K, G_V = learning.attention_backward(Q, K, V, G)
    return G_Q * np.sqrt(K.shape[1]), G_K * np.sqrt(K.shape[1]), G_V


def textbook_update(m, P, H, R, z):
    K = P @ H.T @ inv(H @ P @ H.T + R)
    return m + K @ (z - H @ m), (np.eye(len(m)) - K @ H) @ P


def textbook_kl(mu_0, Sigma_0, mu_1, Sigma_1):
    d, ratio = mu_1 - mu_0, np.linalg.det(Sigma_1) / np.linalg.det(Sigma_0)
    return (np.trace(inv(Sigma_1) @ Sigma_0) + d @ inv(Sigma_1) @ d - len(d) + np.log(ratio)) / 2


def procrustes(P, Q):
    U, _, Vt = np.linalg.svd((Q - Q.mean(0)).T @ (P - P.mean(0)))
    return U @ Vt, Q.mean(0) - U @ Vt @ P.mean(0)


def quaternion_by_trace(R):
    w = np.sqrt(1 + R.trace()) / 2
    return np.append(w, (R - R.T)[[2, 0, 1], [1, 2, 0]] / (4 * w))


def log_by_arccos(R):
    angle = np.arccos(np.clip((R.trace() - 1) / 2, -1, 1))
    return (R - R.T)[[2, 0, 1], [1, 2, 0]] / (2 * np.sinc(angle / np.pi))


def affine_fit(x_1, x_2):
    return np.linalg.lstsq(*(np.insert(x, 2, 1, axis=1) for x in (x_1, x_2)))[0].T


def homogeneous_triangulation(P_1, P_2, x_1, x_2):
    rows = np.vstack([skew([*x_1, 1]) @ P_1, skew([*x_2, 1]) @ P_2])
    return np.linalg.svd(rows)[2][-1]


WRONG = {
    "softmax": lambda x: np.exp(x - x.max()) / np.exp(x).sum(),
    "log-softmax": lambda x: x - x.max(),
    "softmax-backward": lambda x, g: (p := learning.softmax(x)) * (1 - p) * g,
    "cross-entropy": lambda x, y: learning.cross_entropy(learning.softmax(x), y),
    "cross-entropy-gradient": lambda x, y: learning.softmax(x) - 1,
    "layer-norm": lambda x, gamma, beta, eps: gamma * (x - x.mean()) / (x.std() + eps) + beta,
    "layer-norm-backward": lambda x, gamma, eps, g: gamma * g / np.sqrt(x.var() + eps),
    "attention": lambda Q, K, V: learning.softmax(Q @ K.T) @ V,
    "attention-backward": unscaled_attention_backward,
    "kalman-update": lambda m, P, H, R, z: (textbook_update(m, P, H, R, z)[0], P),
    "gaussian-kl": lambda mu_0, Sigma_0, mu_1, Sigma_1: textbook_kl(mu_1, Sigma_1, mu_0, Sigma_0),
    "rotation-exp": lambda w: np.eye(3) + skew(w) + skew(w) @ skew(w) / 2,
    "rotation-log": lambda R: (R - R.T)[[2, 0, 1], [1, 2, 0]] / 2,
    "quaternion-to-matrix": lambda q: rotations.quaternion_to_matrix(np.roll(q, 1)),
    "matrix-to-quaternion": lambda R: np.abs(rotations.matrix_to_quaternion(R)),
    "quaternion-product": lambda p, q: rotations.quaternion_product(q, p),
    "kabsch": procrustes,
    "essential-matrix": lambda R, t: R @ skew(t),
    "fundamental-matrix": lambda K_1, K_2, R, t: inv(K_1).T @ skew(t) @ R @ inv(K_2),
    "plane-homography": lambda K_1, K_2, R, t, u, d: K_2 @ (R - np.outer(t, u) / d) @ inv(K_1),
    "fit-fundamental": lambda x_1, x_2: views.fit_fundamental(x_1, x_2).T,
    "fit-homography": affine_fit,
    "triangulate": lambda P_1, P_2, x_1, x_2: homogeneous_triangulation(P_1, P_2, x_1, x_2)[:3],
    "point-jacobian": lambda f, R, t, X: views.point_jacobian(f, R, t, X) @ R.T,
    "pose-jacobian": lambda f, R, t, X: views.pose_jacobian(f, R, t, X) * [-1, -1, -1, 1, 1, 1],
}
# Each is right on most inputs.
UNSTABLE = {
    "softmax": lambda x: np.exp(x) / np.exp(x).sum(),
    "gaussian-kl": textbook_kl,
    "rotation-log": log_by_arccos,
    "matrix-to-quaternion": quaternion_by_trace,
}
# Each differs from our own, in its method or in its answer.
RIGHT = {
    "kalman-update": textbook_update,
    "matrix-to-quaternion": lambda R: -rotations.matrix_to_quaternion(R),
    "quaternion-product": lambda p, q: -rotations.quaternion_product(p, q),
    "essential-matrix": lambda R, t: -3 * R @ skew(R.T @ t),
    "fit-homography": lambda x_1, x_2: -7 * inv(views.fit_homography(x_2, x_1)),
    "triangulate": lambda *views: (X := homogeneous_triangulation(*views))[:3] / X[3],
}


def is_caught(contract, function):
    """As `check` finds it, without the time that it takes to shrink the input and name the slip."""
    cases = battery_for(contract, 0).cases
    outcomes = in_process(function, [case.call for case in cases])
    return any(any(faults_of(contract, *pair)) for pair in zip(cases, outcomes, strict=True))


@pytest.mark.parametrize("name", WRONG)
def test_a_typical_slip_is_caught(name):
    assert is_caught(contract_named(name).changed(count=40, styles=(), unpromised=KINDS), WRONG[name])


@pytest.mark.parametrize("name", UNSTABLE)
def test_an_unstable_formula_is_caught(name):
    assert is_caught(contract_named(name), UNSTABLE[name])


@pytest.mark.parametrize("name", RIGHT)
def test_another_right_answer_passes(name):
    verdict = check(name, RIGHT[name])
    assert verdict, str(verdict)


def test_a_quarter_turn_about_z_takes_x_to_y():
    quarter = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    assert np.allclose(rotations.rotation_exp([0, 0, np.pi / 2]), quarter)
    assert np.allclose(rotations.matrix_to_quaternion(quarter), np.array([1, 0, 0, 1]) / norm([1, 1]))


def test_too_little_data_is_refused():
    with pytest.raises(ValueError, match="at least 8"):
        views.fit_fundamental(np.eye(7, 2), np.eye(7, 2))
    with pytest.raises(np.linalg.LinAlgError, match="parallel"):
        views.triangulate(np.eye(3, 4), np.eye(3, 4), [1, 2], [1, 2])
