import pytest

from workings.authoring.boards import Board
from workings.reports.conditions import conditions_to_latex


def conditions_of(formula, *givens):
    board = Board()
    board.let("x, y: vector(n)", "s: real positive", "t: real", "A: matrix(n, n)", "R: matrix(n, n) rotation")
    board.given(*givens)
    board.chain(formula).equals(f"1*({formula})")
    return conditions_to_latex(board.steps)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("1/norm(s*x) + 1/norm(R*x) + 1/norm(x)", [r"$\mathbf{x}$ is not zero"]),
        ("1/norm(t*x)", ["$t$ is not zero", r"$\mathbf{x}$ is not zero"]),
        ("1/norm(A*x)", [r"$A \mathbf{x}$ is not zero"]),
        ("1/(x'*y)", [r"$\mathbf{x}^\top \mathbf{y}$ is not zero"]),
        ("hdiv(x, y)", [r"$\mathbf{y}$ has no zero entry"]),
        ("A^-1", ["$A$ is invertible"]),
    ],
)
def test_equivalent_conditions_are_printed_once_and_none_is_weakened(formula, expected):
    assert conditions_of(formula) == expected


def test_a_condition_that_the_working_states_is_not_repeated():
    assert conditions_of("A^-1", "det(A) != 0") == []
