import pytest

from workings.algebra import Scope
from workings.algebra.slips import KINDS, slips
from workings.proof.repairs import repairs

LET = ["A, B: matrix(n, n)", "C: matrix(m, n)", "x, y: vector(n)", "a, b: real"]


@pytest.mark.parametrize(
    ("step", "kind", "right"),
    [
        ("(a - b)^2 = a^2 + 2*a*b + b^2", "sign", "a^2 - 2*a*b + b^2"),
        ("(A*x)' = x'*A", "transpose", "x'*A'"),
        ("(A*B)' = A'*B'", "order", "B'*A'"),
        ("grad(x'*x, x) = x", "constant", "2*x"),
        ("(A*B)^-1 = B^-1*A", "power", "B^-1*A^-1"),
        ("x'*x = norm(x)", "power", "norm(x)^2"),
        ("(a - b)*(a + b) = a^2 - b^2 + a", "omission", "a^2 - b^2"),
        ("C*(x + y) = C*x + C*x", "neighbour", "C*y + C*x"),
    ],
)
def test_the_first_repair_is_the_slip(step, kind, right):
    scope = Scope(LET)
    repair = next(repairs(scope.claim("step", scope.relations(step))))
    assert (repair.side, repair.slip.kind, str(repair.slip.term)) == ("right", kind, right)


def test_an_unrelated_equation_has_no_repair():
    scope = Scope(LET)
    assert not list(repairs(scope.claim("step", scope.relations("x'*A*y = det(B) + a*b"))))


def test_slips_are_distinct_keep_the_shape_and_leave_names_whole():
    scope = Scope([*LET, "P := A + B"])
    term = scope.read("2*C*P*A*x - C*y/a")
    found = list(slips(term))
    assert {slip.kind for slip in found} == set(KINDS)
    assert len({term, *(slip.term for slip in found)}) == len(found) + 1
    assert all(slip.term.shape == term.shape and "B" not in str(slip.term) for slip in found)
