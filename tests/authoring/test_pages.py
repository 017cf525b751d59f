import pytest

from workings import Degenerate, InputError, Page, derivation, problem


@derivation
def scaling(board):
    board.let("S: matrix(n, n) posdef", "x: vector(n)")
    board.state("y", "S^-1*x").conclude("y", {"does not invert": "S*x", "transposes": "2*x - S'*x"})


def posed(**values):
    @problem("sheet/1", "A title", points=2)
    def general(page):
        page.box(page.work(scaling())["y"])

    @general.varies(lambda: [values, values])
    def numeric(page):
        page.apply(scaling().results["y"], points=2)

    (given,) = general.variants.pool
    return general.variants.pose(given)


def test_a_variant_has_exact_answers_and_mistakes():
    (answer,) = posed(S=[[2, 0], [0, 4]], x=[1, 2]).answers
    assert (answer.text, answer.value) == ("[1/2, 1/2]", [0.5, 0.5])
    assert [wrong.text for wrong in answer.mistakes] == ["[2, 8]", "[0, -4]"]
    assert answer.declarations == ()


@pytest.mark.parametrize(
    ("S", "cause"),
    [([[1, 0], [0, 1]], "right answer"), ([[1, 2], [2, 1]], "posdef"), ([[2, 1], [0, 2]], "posdef")],
)
def test_unfit_values_are_rejected(S, cause):
    with pytest.raises(Degenerate, match=cause):
        posed(S=S, x=[1, 2])


@pytest.mark.parametrize(
    ("mistake", "options", "unrefuted"),
    [
        ("[-1, -1]", {"conditions": ["A*u = 3*u"]}, True),
        ("[1, -1]", {"conditions": ["A*u = 3*u"]}, False),
        ("[1.001, 1]", {"decimals": 2}, True),
        ("[1.001, 1]", {}, False),
        ("[2, 2]/2", {}, True),
    ],
)
def test_a_mistake_that_would_be_marked_right_is_found(mistake, options, unrefuted):
    page = Page("sheet/1")
    page.let("A := [[2, 1], [1, 2]]")
    page.box(page.state("u", "[1, 1]").conclude("u", {"slip": mistake}), **options)
    assert page.unrefuted_mistakes() == ["slip"] * unrefuted


def test_a_finding_that_does_not_hold_is_not_printed():
    page = Page("sheet/1")
    page.observe("The error is 3.", "It is small.", holds=False, error=3)
    assert "small" not in page.blocks[0].latex
    assert page.unsupported == ["It is small."]


def test_groups_are_spelled_in_one_order():
    page = Page("sheet/1")
    page.partition("groups", [["c"], ["b", "a"]], "abc", mistakes={"reorders": [["a", "b"], ["c"]]})
    assert page.answers[0].text == "{a, b}, {c}"
    assert page.unrefuted_mistakes() == ["reorders"]


def test_a_fault_is_reported_at_the_authors_line():
    @problem("sheet/1", "A title", points=1)
    def broken(page):
        page.let("x: vector(n)")
        page.chain("x*x")

    with pytest.raises(InputError) as caught:
        broken.solve()
    assert (caught.value.place.file, caught.value.place.line) == (
        __file__,
        broken.write.__code__.co_firstlineno + 3,
    )


def worked(**options):
    page = Page("sheet/1", given={"S": "[[2, 0], [0, 4]]", "x": "[1, 2]"})
    page.apply(scaling().results["y"], points=1)
    page.apply(scaling().results["y"], name="z", **{"points": 1, "via": "y", **options})
    return page


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda: worked(credit=80), "credits from 0 to 1"),
        (lambda: worked(points=-1), "points of at least 0"),
        (lambda: worked(decimals=0.01), "count of places"),
        (lambda: worked(provided="w != 0"), "w is not declared"),
        (lambda: worked(conditions="S*z = 2*x"), "does not meet its own conditions"),
        (lambda: worked().follow("2*y"), "does not give the key"),
        (lambda: worked().follow("z"), "must use earlier answers"),
        (lambda: worked().box("S*x"), "an answer is a result"),
        (lambda: worked().work(scaling()), "hide the numbers"),
        (lambda: worked().choose("a", "Yes", ["yes", "no"]), "none of the options"),
        (lambda: problem("s/1", "A", points=1)(lambda page: page.work(scaling)).solve(), r"scaling\(\)"),
        (lambda: scaling().results["w"], "has made: y"),
        (lambda: posed(S=[[1, 2], [3]], x=[1, 2]), "the pool gives S"),
    ],
)
def test_an_authors_slip_is_found_before_anything_is_printed(slip, cause):
    with pytest.raises(InputError, match=cause):
        slip()


def test_a_made_up_zero_is_not_followed_unless_the_author_allows_it():
    assert worked().answers[1].follows.provided == ("y != 0",)
    assert worked(provided=[]).answers[1].follows.provided == ()


def test_an_answer_follows_from_a_partition():
    page = Page("sheet/1")
    page.partition("groups", [["a", "c"], ["b"]], ["a", "b", "c"])
    page.box(page.state("s", "101").conclude("s"))
    page.follow("[1, 10, 100]'*groups*[1, 0, 0]", credit=0.5)
    assert (page.answers[1].follows.earlier, page.answers[1].follows.credit) == (("groups",), 0.5)
