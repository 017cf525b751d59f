"""Sums, families and cases: substitution, printing, values and SymPy."""

import pytest
import sympy

from workings.algebra import Scope, from_sympy, to_latex, to_sympy
from workings.algebra.errors import InputError
from workings.algebra.evaluation import TooLarge, Undefined, evaluate
from workings.algebra.printing import relation_to_latex
from workings.algebra.terms import Bound
from workings.reports.markup.formulas import read_formula

DECLARED = [
    "x: family(N) of vector(d)",
    "a: family(N) of real",
    "A: matrix(N, N)",
    "w: vector(N)",
    "j: index(N)",
    "t: real",
    "g: function(real) -> real",
]
VALUES = {"x": [[1, 2], [3, 4], [5, 7]], "a": [2, 3, 5], "w": [1, 10, 100], "j": 2, "t": 3}


def read(text):
    return Scope(DECLARED).read(text)


def test_what_is_put_into_a_sum_is_not_captured():
    total = read("sum(t*a[k] for k in 1..N)")
    moved = total.replace({read("t"): Bound("k")})
    assert moved.loose == {Bound("k")} and str(moved) == "sum(k*a[k1] for k1 in 1..N)"
    assert total.replace({Bound("k"): read("t")}) == total


def test_an_index_that_would_hide_a_name_is_printed_under_another():
    term = read("sum(t*a[k] for k in 1..N)").renamed(Bound("t"))
    assert str(term) == "sum(t*a[t1] for t1 in 1..N)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(w[k]*x[k] for k in 1..N)", [531, 742]),
        ("sum(sum(a[i]*k for i in 1..k) for k in j..N)", 2 * 5 + 3 * 10),
        ("prod(a[k] for k in j + 2..N) + sum(1/0 for k in 1..0)", 1),
        ("grad(sum(w[k]*norm(x[k])^2 for k in 1..N), x[j])", [60, 80]),
        ("deriv(x[2]'*x[3], x[j][2])", 7),
    ],
)
def test_values(text, expected):
    assert evaluate(read(text), VALUES).to_list() == expected


def test_what_has_no_value():
    for text in ("x[j + 2]", "w[j - 2]", "deriv((t if t > 3 else 3), t)"):
        with pytest.raises(Undefined):
            evaluate(read(text), VALUES)
    with pytest.raises(TooLarge):
        evaluate(read("sum(k for k in 1..N)"), {}, {"N": 10**9})
    with pytest.raises(InputError, match="members of one shape"):
        evaluate(read("x[1]"), {"x": [[1, 2], [3]]})


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("sum(x[k]*x[k]' for k in 1..N)/N", r"\frac{1}{N} \sum_{k=1}^{N} \mathbf{x}_k \mathbf{x}_k^\top"),
        ("sum(a[k] for k in 1..N)*t", r"\left( \sum_{k=1}^{N} a_k \right) t"),
        ("prod(a[k] for k in 1..N) + t", r"\left( \prod_{k=1}^{N} a_k \right) + t"),
        ("A[j, j] + w[j] + x[j][1]", r"A_{jj} + w_j + (\mathbf{x}_j)_1"),
        ("(t if t > 0 else 0)", r"\begin{cases} t & \text{if } t > 0 \\ 0 & \text{otherwise} \end{cases}"),
    ],
)
def test_latex(text, latex):
    assert to_latex(read(text)) == latex and read_formula(latex, False)


@pytest.mark.parametrize("text", ["A is psd", "w ~ A*w", "w[k] > 0 for k in 1..N", "A is rotation"])
def test_relations_print_as_they_were_written(text):
    [relation] = Scope(DECLARED).relations(text)
    assert str(relation) == text and read_formula(relation_to_latex(relation), False)


@pytest.mark.parametrize(
    "text",
    [
        "sum(a[k]*w[k] for k in 1..N)",
        "sum(k for k in N + 2..j)",
        "prod(k + t for k in 1..j)",
        "(t^2 if t > j else w[j])",
        "sum(k*t for k in 1..3)",
    ],
)
def test_sympy_gives_it_back(text):
    term, sizes = read(text), {"N": 3}
    again = from_sympy(to_sympy(term), term.symbols)
    assert evaluate(again, VALUES, sizes).to_list() == evaluate(term, VALUES, sizes).to_list()


def test_a_range_that_runs_backwards_is_empty_in_sympy_too():
    total = to_sympy(read("sum(k for k in 5..N)"))
    [size] = total.free_symbols
    assert [total.subs(size, n).doit() for n in (2, 6)] == [0, 11]
    k, n = sympy.symbols("k n", integer=True, positive=True)
    with pytest.raises(InputError, match="backwards"):
        from_sympy(sympy.Sum(k, (k, 5, n)))


def test_sympy_differentiates_an_unknown_function_as_we_write_it():
    assert sympy.simplify(to_sympy(read("deriv(g(t^2), t) - 2*t*g'(t^2)"))) == 0


def test_what_sympy_would_get_wrong_is_refused():
    with pytest.raises(InputError, match="random"):
        to_sympy(Scope(["r: real random"]).read("expect(r)"))
    with pytest.raises(InputError, match="each entry"):
        from_sympy(sympy.exp(sympy.MatrixSymbol("M", 2, 2)))
