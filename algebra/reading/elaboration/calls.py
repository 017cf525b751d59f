"""Known functions, derivatives and binomials."""

from ...terms import Dimension, Number, Term, number
from .. import functions
from ..tree import Binomial, Call, Derivative, Group, Node
from .brackets import inner_product
from .elaborator import Elaborator, Rules

_TAKE_TUPLES = frozenset(("column_stack", "concatenate", "array", *functions.SIZED))


def _call(e: Elaborator, node: Call) -> Term:
    inside = "sizes" if node.name in functions.SIZED else "sum" if node.name == "sum" else ""
    nodes = tuple(map(_as_list, node.arguments)) if node.name in _TAKE_TUPLES else node.arguments
    arguments = e.terms(nodes, inside)
    if node.order is not None:
        return functions.norm(e.build, arguments[0], node.order)
    return call(e, node.at, node.name, arguments)


def _as_list(node: Node) -> Node:
    return node._replace(bracket="[") if isinstance(node, Group) and node.bracket == "(" else node


def call(e: Elaborator, at: int, name: str, arguments: list[Term]) -> Term:
    if name == "ones" and e.setting.ones_are_square and len(arguments) == 1:
        arguments *= 2
    is_of_vectors = len(arguments) == 2 and all(map(functions.is_vector, arguments))
    if (
        name == "dot" and is_of_vectors and not e.setting.is_numpy
    ):  # MATLAB's conjugates, and NumPy's does not
        return inner_product(e, at, "·", *arguments)
    return functions.call(e.build, name, arguments, e.setting.beside if e.setting.is_answer else ())


def _derivative(e: Elaborator, node: Derivative) -> Term:
    if node.sign == "d" and (found := e.find("d")) and not isinstance(found, Dimension):
        e.doubt(node.at, "this could be a derivative or a quotient, since d is declared: write ∂, or d*x")
    return call(e, node.at, "grad", e.terms((node.function, node.variable)))


def _binomial(e: Elaborator, node: Binomial) -> Term:
    """It is a column of two entries, unless a real is expected."""
    top, bottom = e.terms((node.top, node.bottom))
    if e.setting.like is not None and not e.setting.like.is_scalar:
        return e.build.block([[top], [bottom]])
    if not (isinstance(top, Number) and isinstance(bottom, Number) and bottom.value <= top.value):
        raise e.unreadable("a binomial coefficient needs two whole numbers, the larger on top", node.at)
    whole, *parts = map(functions.factorial, (top, bottom, number(top.value - bottom.value)))
    return e.build.apply("div", whole, e.build.apply("mul", *parts))


RULES: Rules = {Call: _call, Derivative: _derivative, Binomial: _binomial}
