"""The exact spectra and factors, at ties, low rank and size 1, against NumPy and their defining equations."""

from random import Random

import numpy as np
import pytest
from flint import acb_mat, arb, arb_mat, ctx, fmpq_mat

from workings.algebra import Scope
from workings.algebra.evaluation import Undefined, evaluate
from workings.algebra.exact.spectra import listed, spectrum
from workings.proof.refutation.draws import draw
from workings.proof.refutation.qualifiers import decide, meets
from workings.proof.refutation.styles import PLAIN

SCOPE = Scope(["A, G: matrix(m, n) complex", "C: matrix(n, n) complex"])
MATRICES = {
    "size 1": [[-3]],
    "zero": [[0, 0], [0, 0]],
    "a tie": [[1, 2, 2], [2, 1, -2], [2, -2, 1]],
    "rank one": [[1, 2], [2, 4], [3, 6]],
    "general": [[1, 2, 0], [0, 1, 5], [3, -1, 1], [2, 2, 2]],
    "complex": [[1, 2j], [1 - 1j, 3], [0, 1j]],
}
every_matrix = pytest.mark.parametrize("a", MATRICES.values(), ids=MATRICES)


def value(text, a, seed=0):
    a, random = np.array(a), np.random.default_rng(seed)
    choices = {"G": random.integers(-4, 5, a.shape), "C": random.integers(-4, 5, (a.shape[1],) * 2)}
    return np.atleast_2d(evaluate(SCOPE.read(text), {"A": a, **choices}).to_array())


@every_matrix
def test_values_agree_with_numpy(a):
    values = np.linalg.svd(a, compute_uv=False)
    assert np.allclose(value("svals(A)", a), values) and np.allclose(value("eig(A^H*A)", a), values**2)
    assert np.allclose(value("pinv(A)", a), np.linalg.pinv(a))
    root = value("sqrtm(A^H*A)", a)
    assert np.allclose(root @ root, np.conj(a).T @ a) and np.linalg.eigvalsh(root).min() > -1e-12


@every_matrix
@pytest.mark.parametrize("seed", range(3))
def test_every_choice_gives_true_factors(a, seed):
    names = ("left_vectors", "right_vectors", "qr_q", "qr_r")
    u, v, q, r = (value(f"{name}(A, G)", a, seed) for name in names)
    w, s = value("eigenvectors(A^H*A, C)", a, seed), value("svals(A)", a)
    assert all(np.allclose(x.conj().T @ x, np.eye(len(r))) for x in (u, v, q, w))
    assert np.allclose(u * s @ v.conj().T, a) and np.allclose(q @ np.triu(r), a)
    assert np.allclose(w * s**2 @ w.conj().T, np.conj(a).T @ a)


def test_choices_turn_within_a_tie_and_change_signs():
    firsts = {round(value("right_vectors(A, G)", MATRICES["a tie"], seed)[0, 0], 6) for seed in range(16)}
    assert len({abs(x) for x in firsts}) > 3 and min(firsts) < 0 < max(firsts)


@pytest.mark.parametrize("bits", [64, 1024])
def test_balls_hold_the_eigenvalues_of_a_tie(bits):
    with ctx.workprec(bits):
        root = arb(2).sqrt()
        found = [x[0, 0] for x in listed(spectrum(arb_mat(MATRICES["a tie"]) * root))]
        for ball, k in zip(found, (3, 3, -3), strict=True):
            assert ball.overlaps(k * root) and ball.rad() < arb(2) ** (20 - bits)


@pytest.mark.parametrize(
    ("text", "a"),
    [
        ("eig(A)", [[1, 2], [3, 4]]),
        ("eig(A)", [[1, 1j], [1j, 1]]),
        ("sqrtm(A)", [[1, 2], [2, 1]]),
        ("chol(A)", [[1, 1], [1, 1]]),
        ("grad(eigmax(X), X)", [[1, 0], [0, 1]]),
        ("grad(tr(pinv(X)), X)", [[1, 1], [1, 1]]),
    ],
)
def test_outside_its_domain_there_is_no_value(text, a):
    with pytest.raises(Undefined):
        evaluate(Scope(["A: matrix(n, n) complex", "X: matrix(n, n)"]).read(text), {"A": a, "X": a})


@pytest.mark.parametrize("name", ["psd", "posdef", "hermitian", "orthogonal", "rotation", "lower"])
@pytest.mark.parametrize("entries", [(), ("complex",)])
def test_what_is_drawn_has_its_qualifier(name, entries):
    qualifiers, random = {name, *entries} | ({"complex"} if name == "hermitian" else set()), Random(0)
    drawn = [draw(qualifiers, size, size, PLAIN, random) for size in (1, 2, 3) * 4]
    assert all(decide(name, a) is not False for a in drawn) and any(meets(qualifiers, a) for a in drawn)
    assert any(type(a) is acb_mat and a.imag != a.imag * 0 for a in drawn) == ("complex" in qualifiers)
    assert decide(name, fmpq_mat([[1, 2], [3, -4]])) is False
