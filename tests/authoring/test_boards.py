import pytest

from workings import Board, InputError, same


def board(*declarations):
    made = Board()
    made.let(*declarations)
    return made


LET = ["A: matrix(n, n) invertible", "X: matrix(m, n)", "b, x: vector(n)", "y: vector(m)", "s: real positive"]


# The expected forms are those of the Matrix Cookbook.
@pytest.mark.parametrize(
    ("function", "variable", "expected"),
    [
        ("x'*A*x", "x", "(A + A')*x"),
        ("norm(y - X*x)^2/2", "x", "X'*(X*x - y)"),
        ("tr(A) + tr(A^2)", "A", "I + 2*A'"),
        ("log(det(A))", "A", "(A^-1)'"),
        ("b'*A^-1*x", "A", "-(A^-1)'*b*x'*(A^-1)'"),
        ("exp(-norm(x)^2/s)", "s", "exp(-norm(x)^2/s)*norm(x)^2/s^2"),
        ("norm(x - s*b)", "s", "-b'*(x - s*b)/norm(x - s*b)"),
    ],
)
def test_derivatives(function, variable, expected):
    assert same(expected, str(board(*LET).derivative(function, variable)), let=LET).verdict == "same"


@pytest.mark.parametrize(
    ("equation", "unknown", "expected"),
    [
        ("X'*X*x + s*x = X'*y", "x", "(X'*X + s*I)^-1*X'*y"),
        ("2*X*A = y*b'", "X", "y*b'*A^-1/2"),
        ("s*x = b", "x", "b/s"),
        ("b'*(x - s*b) = 0", "s", "b'*x/(b'*b)"),
    ],
)
def test_solutions(equation, unknown, expected):
    assert same(expected, str(board(*LET).solve(equation, unknown)), let=LET).verdict == "same"


@pytest.mark.parametrize(("equation", "unknown"), [("t^2 = 4", "t"), ("A*B + B*A = A", "B")])
def test_what_has_no_single_closed_form_is_refused(equation, unknown):
    with pytest.raises(InputError):
        board("t: real", "A, B: matrix(n, n)").solve(equation, unknown)


def test_eigenpairs_come_largest_first():
    pairs = Board().eigenpairs("[[2, 1], [1, 2]]")
    assert [(str(value), str(vector)) for value, vector in pairs] == [("3", "[1, 1]"), ("1", "[-1, 1]")]


def test_a_wrong_step_is_refuted_and_its_neighbours_are_not():
    made = board("A, B: matrix(n, n)")
    made.chain("(A + B)^2").equals("A^2 + A*B + B*A + B^2").equals("A^2 + 2*A*B + B^2")
    assert [step.verdict.standing for step in made.steps] == ["proved", "refuted"]


def test_a_supposition_ends_with_its_block():
    made = board("P: matrix(n, n)")
    with made.supposing("P*P = P"):
        made.chain("P^3").equals("P")
    made.chain("P^3").equals("P")
    assert [step.verdict.standing for step in made.steps] == ["proved", "refuted"]


def test_a_counterexample_is_worked_out_in_checked_steps():
    made = board("x, y: vector(n)")
    made.disprove("norm(x + y) = norm(x) + norm(y)")
    assert made.steps[-1].relation.sign == "!="
    assert {step.verdict.standing for step in made.steps} == {"proved"}
    with pytest.raises(InputError, match="no counterexample"):
        made.disprove("x'*y = y'*x")


def test_a_notebook_shows_each_step_with_its_standing():
    made = board("x, y: real")
    made.chain("(x + y)^2").equals("x^2 + 2*x*y + y^2", "expand in $x$").equals("x^2 + y^2")
    chain, _, refutation = made._repr_markdown_().partition("\n\n")
    first, second = chain.split(r"\\")
    assert first.startswith(r"$$\begin{aligned}") and r"\text{expand in }x\text{ (proved)}" in first
    assert "(refuted)" in second
    assert "x = 1" in refutation
