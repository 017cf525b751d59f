import json
import pickle

import pytest

from workings.algebra import InputError, Scope, ShapeError, Unreadable
from workings.algebra.errors import Place
from workings.algebra.reading.builder import Unsized
from workings.algebra.sizes import SCALAR, Shape
from workings.algebra.terms import Block, Constant, Dimension, Symbol, apply, number

DECLARED = ["A, B: matrix(n, n)", "X: matrix(d, n)", "x, y: vector(n)", "a, b: real"]


@pytest.fixture
def scope():
    return Scope(DECLARED)


def test_precedence_is_that_of_the_notation(scope):
    a, b = scope["a"], scope["b"]
    assert scope.read("-a^2*b") == apply("mul", apply("neg", apply("pow", a, number(2))), b)
    assert scope.read("a/b*a - b - a") == apply(
        "sub", apply("sub", apply("mul", apply("div", a, b), a), b), a
    )
    assert scope.read("[3, a]") == Block(((number(3),), (a,)))
    assert scope.read("[[3, a]]") == Block(((number(3), a),))
    assert scope.read("a^n") == apply("pow", a, Dimension("n"))


def test_each_labelled_answer_is_read(cases):
    for file in ("answers.jsonl", "answers-reported.jsonl"):
        for row in map(json.loads, (cases / file).read_text("utf-8").splitlines()):
            scope = Scope(row["let"], undeclared_are_real=True)
            key = scope.read(row["key"])
            if row["same"] is None:
                with pytest.raises(Unreadable):
                    scope.read_answer(row["answer"], key.shape)
                continue
            answer = scope.read_answer(row["answer"], key)
            assert (answer.shape == key.shape) == (row["topic"] != "wrong-shape"), row["id"]
            assert set(answer.symbols) <= set(scope.symbols), row["id"]


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("det(I + x*y')", ["n×n"]),
        ("(X*X' + a*I)^-1*X*(I - A)", ["d×d", "n×n"]),
        ("[[I, X], [0, A]]", ["d×d", "n×d"]),
        ("kron(I, X)*vec(A)", ["n×n"]),
        ("kron(I, X')*vec(X*X')", ["d×d"]),
        ("X - 0", ["d×n"]),
    ],
)
def test_a_bare_constant_takes_its_size_from_its_place(scope, text, sizes):
    assert [str(part.shape) for part in scope.read(text).walk() if isinstance(part, Constant)] == sizes


def test_a_chain_sizes_its_constants_from_any_side(scope):
    assert [str(step.left.shape) for step in scope.relations("I = 2*I - I = A")] == ["n×n", "n×n"]
    assert scope.read("0", like=Shape.of("d")).shape == Shape.of("d")
    with pytest.raises(Unsized):
        scope.read("tr(I)")
    with pytest.raises(ShapeError):
        scope.read_answer("I", SCALAR)


def test_with_no_matrix_in_sight_I_and_T_are_reals():
    scope = Scope(undeclared_are_real=True)
    scope.read("(1 - t)*I + (1 + r)^T")
    assert [symbol.name for symbol in scope.symbols] == ["t", "I", "r", "T"]


def test_an_answer_leaves_the_scope_unchanged():
    scope = Scope(undeclared_are_real=True)
    assert scope.read_answer("2z", SCALAR).symbols == (Symbol("z"),)
    assert scope.symbols == ()


def test_a_word_that_splits_in_two_ways_is_unreadable():
    with pytest.raises(Unreadable, match="a bc or ab c"):
        Scope(["a, c, ab, bc: real"]).read("abc")


@pytest.mark.parametrize(
    "typed", ["(3, -2)", "[3, -2]^T", "(3, -2)'", "3, -2", "[3 -2]", "[3 -2]'", "<3, -2>", "d = (3,-2)."]
)
def test_marking_takes_any_list_for_a_column(scope, typed, agree):
    assert agree(scope.read_answer(typed, Shape.of(2), lenient=True), scope.read("[3, -2]"))


def test_only_marking_is_lenient(scope):
    assert scope.read_answer("[3, -2]^T", Shape.of(2)).shape == Shape.of(1, 2)
    with pytest.raises(Unreadable):
        scope.read_answer("1,500", SCALAR, lenient=True)


def test_both_readings_are_shown(scope):
    with pytest.raises(Unreadable, match=r"column 2: this could be read as 1/2\*a or as 1/\(2\*a\)"):
        scope.read("1/2a")


@pytest.mark.parametrize(
    ("text", "error", "column", "words"),
    [
        ("A*(x + X)", ShapeError, 15, "x is n×1 and X is d×n"),
        ("A + C", Unreadable, 14, "C is not declared"),
        ("A*(x + y", Unreadable, 12, "never closed"),
        ("A + £", Unreadable, 14, "the character £"),
        ("kron(A)", Unreadable, 10, "takes 2 arguments"),
        ("grad(a, 2*b)", Unreadable, 10, "declared symbol"),
    ],
)
def test_an_error_says_where_and_why(scope, text, error, column, words):
    with pytest.raises(error, match=words) as caught:
        scope.read(text, place=Place("notes", 7, 10))
    assert caught.value.place == Place("notes", 7, column)


def test_declarations():
    scope = Scope(["let V: matrix(2n, m + 1) orthonormal", "λ, x₁: real positive", "z: complex"])
    assert str(scope["V"].shape) == "2*n×(m + 1)"
    assert scope["lam"] == Symbol("lambda", qualifiers=frozenset({"positive"}))
    assert scope["x1"].name == "x_1"
    assert scope["z"].qualifiers == {"complex"}
    assert pickle.loads(pickle.dumps(scope)).symbols == scope.symbols


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C", "expected a declaration"),
        ("C: tensor(n)", "expected real"),
        ("C: matrix(n)", "two sizes"),
        ("C: matrix(0, n)", "positive whole number"),
        ("C: matrix(m, n) invertible", "only a square matrix"),
        ("v: vector(n) symmetric", "but not symmetric"),
        ("V: matrix(2, 3) orthonormal", "too few rows"),
        ("K: matrix(3, 3) skew invertible", "size is odd"),
        ("K: matrix(n, n) posdef skew", "both skew and posdef"),
        ("A: real", "already declared"),
        ("C D: real", "parted by commas"),
        ("P, Q := A", "one expression"),
    ],
)
def test_a_bad_declaration_is_refused(scope, text, words):
    with pytest.raises(InputError, match=words):
        scope.declare(text)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 3000 + "a" + ")" * 3000,
        "sin " * 3000 + "a",
        "-" * 3000 + "a",
        "a+" * 3000 + "a",
        "a+" * 30_000 + "a",
        "ab" * 3000,
        "9^9^9^9",
        "(a^1000)^1000",
        "1e999999999",
        "9" * 5000,
        "eye(99999999)",
        "(" * 6 + "x" + ".^20)" * 6,
        "1/2a + " * 100 + "x",
    ],
    ids=lambda text: text[:12],
)
def test_what_is_too_large_is_refused(scope, text):
    with pytest.raises(Unreadable, match=r"limit|at most|too many"):
        scope.read_answer(text, SCALAR)


def test_what_is_just_within_the_limits_is_read_and_printed(scope):
    for text in ("sin(" * 39 + "a" + ")" * 39, " + ".join("a" * 200), "a^10000"):
        assert str(scope.read(text)) == text
