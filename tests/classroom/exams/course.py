"""A course of one small problem for each kind of answer, so that these tests outlive the real course."""

from itertools import product

from workings import Figure, derivation, problem


@derivation
def scaling(board):
    board.let("a: real", "u, v: vector(n)")
    board.state("s", "u'*v").conclude("s", {"takes u twice": ("u'*u", 0.5)})
    board.state("w", "(u'*v)*v").conclude("w", {"scales u": ("(u'*v)*u", 0.25), "forgets to scale": "v"})
    board.state("z", "u + v").conclude("z")


@problem("toy/1", "Scale <v> & more", points=5)
def scale(page):
    page.ask(r"Scale $\mathbf{v}$ by $\mathbf{u}^\top\mathbf{v}$.")
    page.box(page.work(scaling())["w"], points=5)


@scale.varies(lambda: ({"u": [1, i], "v": [j, 2]} for i, j in product((2, 3, 4), (1, 3, 5, 7))))
def scale_numbers(page):
    """u = v = [1, 2] is degenerate, which leaves 11."""
    page.ask(
        r"Find $s = \mathbf{u}^\top\mathbf{v}$ and $\mathbf{w} = s\mathbf{v}$, where $s < 99$.", "u", "v"
    )
    page.apply(scaling().results["s"], points=2, decimals=1)
    page.apply(scaling().results["w"], points=3, via="s*v", provided=["s != 0"])


@problem("toy/2", "Add", points=2)
def add(page):
    page.ask("Add two vectors.")


@add.varies(lambda: ({"u": [1000 + i, "1/3"], "v": [7, 0]} for i in range(60)))
def add_numbers(page):
    page.ask(r"Find $\mathbf{z} = \mathbf{u} + \mathbf{v}$.", "u", "v")
    page.apply(scaling().results["z"], points=2)


@problem("toy/3", "Pick", points=6)
def pick(page):
    page.ask("Look at the line.", Figure(lambda it: it.subplots().plot([0, 1]), "A line.", "A line", (2, 1)))
    page.explain("It plainly rises.")
    page.show(Figure(lambda it: it.subplots().plot([1, 1]), "Its slope.", "A level line", (2, 1)))
    page.choose(
        "trend", "rises", ["falls", "rises", "level"], points=1, mistakes={"reads leftwards": "falls"}
    )
    page.select("ends", ["a", "c"], ["a", "b", "c"], points=1, mistakes={"takes all": ["a", "b", "c"]})
    page.partition("halves", [["a", "b"], ["c"]], ["a", "b", "c"], points=1)
    page.let("u := [1, 1]")
    normal = page.state("m", "[1, -1]").conclude("m", {"gives the direction": "u"})
    page.box(normal, points=1, conditions=["m'*u = 0", "m != 0"])
