"""What writers take for granted and the notation does not: a base, a norm, or that a letter is a matrix."""

from ...sizes import ONE
from ...symbols import Index
from ...terms import Apply, Constant, Number, Term, number
from .. import forms
from ..tree import Call, Chain
from .elaborator import Elaborator

_OF_LISTS = ("sum", "mean", "prod")
_OF_ARRAYS = (
    "tr", "trace", "det", "rank", "diag", "vec", "inv", "pinv", "transpose", "adjoint", "norm", "norm1",
    "norm2", "norminf", "dot", "inner", "outer", "matmul", "kron", "softmax", "logsumexp", "median", "expm",
    "sqrtm", "eig", "eigmax", "eigmin", "svals", "chol",
)  # fmt: skip
_SIGNS_OF_FROBENIUS = ("tr", "trace", "vec", "F", "⟨", "∇", "∂")


def doubt_idle(e: Elaborator, node: Call, arguments: list[Term]) -> None:
    """Nobody takes the mean or the trace of one real, so its letters were meant as something more."""
    if node.name in _OF_ARRAYS:
        doubt_letters(e, node.at, node.name, *arguments)
    elif node.name in _OF_LISTS and len(arguments) == 1:
        is_claimed = isinstance(e.setting.formula.tree, Chain)  # a term that we printed must read back
        if is_claimed or e.vocabulary.undeclared_are_real:
            _doubt_reals(e, node.at, node.name, *arguments)


def doubt_letters(e: Elaborator, at: int, sign: str, *operands: Term) -> None:
    """An undeclared letter in a key is a real, unless it stands under a sign that is for arrays."""
    if e.vocabulary.undeclared_are_real and not (e.setting.is_answer or e.setting.has_matrices):
        _doubt_reals(e, at, sign, *operands)


def _doubt_reals(e: Elaborator, at: int, sign: str, *operands: Term) -> None:
    letters = [symbol for term in operands for symbol in term.symbols]
    if letters and all(part.shape.is_scalar for term in operands for part in term.walk()):
        cause = f"{letters[0]} could be one real or have many entries, and {sign} depends on which"
        e.doubt(at, f"{cause}: declare a vector or a matrix, as in `let {letters[0]}: vector(n)`")


def unnamed_norm(e: Elaborator, node: Call, inside: Term) -> str:
    """In notes, `‖A‖` may be the spectral norm, unless something beside it speaks of the entries."""
    setting = e.setting
    is_settled = setting.indices or not setting.texts.isdisjoint(_SIGNS_OF_FROBENIUS)
    is_open = setting.formula.source.is_tex and ONE not in inside.shape and not is_settled
    return "2" if is_open and e.choose(node.at, "‖", "give the norm the subscript F or 2") else "fro"


def in_arithmetic(e: Elaborator, node: Call, arguments: list[Term]) -> list[Term]:
    """In notes with no letters, `\\log 100` may be to the base 10 or 2, and `\\sin 30` of degrees."""
    formula = e.setting.formula
    if not formula.source.is_tex or len(arguments) != 1 or any(t.kind == "name" for t in formula.tokens):
        return arguments
    [x] = arguments
    if node.name == "log" and "ln" not in e.setting.texts:
        return [[x], [x, number(10)], [x, number(2)]][e.choose(node.at, "log", "give the base", 3)]
    is_round = node.name in ("sin", "cos", "tan") and isinstance(x, Number) and x.value and not x.value % 15
    return [forms.radians(e.build, x) if is_round and e.choose(node.at, "°", "write ° for degrees") else x]


def doubt_one(e: Elaborator, at: int, left: Term, right: Term, is_sum: bool) -> None:
    """In notes, the 1 of `1 - A` or `R^T R = 1` is the identity, and that of `1 - x` is in every entry."""
    for one, other in ((left, right), (right, left)) if e.setting.formula.source.is_tex else ():
        is_matrix = other.shape.is_square and not other.shape.is_scalar
        is_ones = isinstance(one, Constant) and one.name == "ones" and one.shape.is_column
        is_spread = is_sum and forms.is_vector(other)
        if (is_ones and is_matrix) or (one == number(1) and (is_matrix or is_spread)):
            meant = "I" if is_matrix else r"\mathbf{1}"
            e.doubt(
                at, f"beside {other}, which is {other.shape}, this 1 could be a slip or stand for {meant}"
            )


def doubt_repeated_index(e: Elaborator, at: int, left: Term, right: Term) -> None:
    """Einstein leaves out the sum over an index that a product has twice, as in `A_{ik} B_{kj}`."""
    if not e.setting.formula.source.is_tex or e.setting.indices:
        return
    for side, other in ((left, right), (right, left)):
        for index in (each for each in side.symbols if isinstance(each, Index) and each not in other.symbols):
            if other.symbols and any(_has_twice(part, index) for part in side.walk()):
                e.doubt(at, f"the repeated {index} could be one index or be summed over: write the sum out")


def _has_twice(term: Term, index: Index) -> bool:
    is_product = isinstance(term, Apply) and term.operation == "mul"
    return is_product and all(index in factor.symbols for factor in term.parts)
