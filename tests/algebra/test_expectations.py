"""Averages over normal symbols, against quadrature and closed forms from SciPy."""

import math

import numpy as np
import pytest
from scipy import integrate, special, stats

from workings.algebra import Scope
from workings.algebra.evaluation import TooLarge, Undefined, evaluate

SCOPE = Scope(
    ["m, v: real", "t: real normal(m, v)", "mu: vector(n)", "S: matrix(n, n)", "x: vector(n) normal(mu, S)"]
)
MEAN, COVARIANCE = np.array([0.5, -1.0]), np.array([[2.0, 0.5], [0.5, 1.0]])
VALUES = {"m": 0.5, "v": 0.75, "mu": MEAN, "S": COVARIANCE}


def average(text, **changes):
    return evaluate(SCOPE.read(f"expect({text})"), VALUES | changes)


def by_quadrature(function):
    density = stats.norm(0.5, math.sqrt(0.75)).pdf
    return integrate.quad(lambda t: function(t) * density(t), -12, 12, points=[0])[0]


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("t^7 - 3*t^4", lambda t: t**7 - 3 * t**4),
        ("t^2*exp(t) - 1/exp(2*t)", lambda t: t**2 * np.exp(t) - np.exp(-2 * t)),
        ("t*sin(t)^2 + cos(3*t)", lambda t: t * np.sin(t) ** 2 + np.cos(3 * t)),
        ("t*gaussian(t, 1, 2)", lambda t: t * stats.norm(1, math.sqrt(2)).pdf(t)),
        ("log(gaussian(t, 1, 2))^2", lambda t: stats.norm(1, math.sqrt(2)).logpdf(t) ** 2),
    ],
)
def test_polynomials_and_waves_are_averaged_closely(text, function):
    assert average(text).to_list() == pytest.approx(by_quadrature(function), rel=1e-7)


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("sigmoid(t)", special.expit),
        ("abs(t)", abs),
        ("t*relu(t)", lambda t: t * max(t, 0)),
        ("tanh(t)", np.tanh),
    ],
)
def test_other_functions_of_one_real_are_enclosed(text, function):
    ball = average(text).matrix[0, 0]
    assert ball.contains(by_quadrature(function)) and ball.rad() < 0.2


def test_a_column_agrees_with_gauss_hermite_quadrature():
    nodes, weights = special.roots_hermitenorm(30)
    grid = np.stack(np.meshgrid(nodes, nodes), -1).reshape(-1, 2) @ np.linalg.cholesky(COVARIANCE).T + MEAN
    shares = np.outer(weights, weights).ravel() / (2 * math.pi)
    squares = (grid**2).sum(1)
    assert average("(x'*x)^2*x").is_exact
    assert average("(x'*x)^2*x").to_list() == pytest.approx((shares * squares**2) @ grid)
    assert average("exp(mu'*x)*x'*x").to_list() == pytest.approx(shares @ (np.exp(grid @ MEAN) * squares))


def test_a_singular_covariance_is_allowed():
    assert average("(x[1] - x[2])^4", S=np.ones((2, 2))).to_list() == 1.5**4


@pytest.mark.parametrize(
    ("text", "changes"), [("t", {"v": -1}), ("exp(t^2)", {}), ("x", {"S": [[1, 1], [0, 1]]})]
)
def test_no_value_without_a_covariance_or_where_the_integral_diverges(text, changes):
    with pytest.raises(Undefined):
        average(text, **changes)


@pytest.mark.parametrize("text", ["1/t", "exp(t^3)", "norm(x)", "t^200"])
def test_what_cannot_be_averaged_rigorously_is_refused(text):
    with pytest.raises(TooLarge):
        average(text)
