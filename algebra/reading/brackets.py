"""What stands between brackets: groups, lists, matrices, absolute values and norms."""

from typing import TYPE_CHECKING

from ..terms import Term
from . import functions
from .lexer import CLOSER, closing, top_level
from .source import NEW_LINE, SPACE, TIGHT, WIDE_SPACE, Token

if TYPE_CHECKING:
    from .parser import Parser

_MATRICES = (
    "matrix",
    "bmatrix",
    "pmatrix",
    "Bmatrix",
    "smallmatrix",
    "bsmallmatrix",
    "psmallmatrix",
    "array",
)
_MEASURES = {"vmatrix": "det", "Vmatrix": "norm"}


def group(p: "Parser", is_argument: bool = False) -> Term:
    """`(...)` or `{...}`. With commas it is a list."""
    start, opening, is_row = p.index, p.next(), False
    entries = [p.enclosed()]
    if p.accept(r"\over"):
        entries = [p.apply(opening, "div", entries[0], p.enclosed())]
    if p.token.text == "," and opening.text == "(":
        is_row = not p.formula.is_lenient and _is_transposed(p.tokens[closing(p.tokens, start) + 1 :])
        if not (p.formula.is_lenient or is_argument or is_row):
            raise p.unreadable(
                "a list in round brackets could be a row or a column: write [a, b] for a column"
            )
        while p.accept(",") and p.token.text != ")":
            entries.append(p.enclosed())
    p.expect(CLOSER[opening.text])
    return p.make(opening, p.build.block, [entries]) if is_row else listed(p, opening, entries)


def _is_transposed(following: list[Token]) -> bool:
    """`(1, 2)^T` is how a column is written in a line of text."""
    return "".join(token.text for token in following[:4]).startswith(("'", "^T", "^⊤", "^{T}", "^{⊤}"))


def listed(p: "Parser", opening: Token, entries: list[Term]) -> Term:
    if len(entries) == 1:
        return entries[0]
    rows = [entries] if p.formula.lists_are_rows else [[entry] for entry in entries]
    return p.make(opening, p.build.block, rows)


def square(p: "Parser") -> Term:
    """A list of rows, a column, a MATLAB matrix, or just a group."""
    opening = p.token
    if _holds_lists(p.tokens, p.index):
        p.next()
        rows = []
        while p.accept("["):
            rows += _rows(p, opening, is_row=True)
            _ = p.accept(",") or p.accept(";")
        p.expect("]")
    else:
        p.next()
        has_commas = any(token.text == "," for _, token in top_level(p.tokens, p.index))
        rows = _rows(p, opening, is_row=False)
        if len(rows) == 1 and (has_commas or len(rows[0]) == 1):
            return listed(p, opening, rows[0])
    return p.make(opening, p.build.block, rows)


def _holds_lists(tokens: list[Token], opening: int) -> bool:
    """Whether the bracket holds nothing but bracketed rows."""
    inside = [(index, token.text) for index, token in top_level(tokens, opening + 1)][:-1]
    lists = [index for index, text in inside if text == "["]
    has_rows = any(token.text == ";" for index in lists for _, token in top_level(tokens, index + 1))
    return bool(lists) and inside[0][1] == "[" and not has_rows and all(text in "[,;" for _, text in inside)


def _rows(p: "Parser", opening: Token, is_row: bool) -> list[list[Term]]:
    """The entries up to the closing square bracket. Where there are no commas, spaces may part them."""
    inside = [token for _, token in top_level(p.tokens, p.index)][1:-1]
    texts = {token.text for token in inside}
    is_matrix = is_row or ";" in texts or r"\\" in texts
    least = WIDE_SPACE if p.formula.is_tex and not is_matrix else SPACE
    spaces = not texts & {",", "&"} and any(token.gap >= least for token in inside)
    if spaces and not is_matrix:
        spaces = not p.otherwise(opening)  # [A x] is a row or a product
    rows: list[list[Term]] = [[]]
    while True:
        rows[-1].append(p.enclosed(parted_by=least if spaces else None))
        is_new_line = spaces and p.token.gap == NEW_LINE
        if p.accept(";") or p.accept(r"\\") or is_new_line:
            rows.append([])
        elif not (p.accept(",") or p.accept("&") or p.token.text == "]" or (spaces and p.token.gap >= least)):
            raise p.unexpected("]")
        if p.accept("]"):
            return [row for row in rows if row]


def environment(p: "Parser") -> Term:
    opening = p.token
    name, end = opening.text.rstrip("*"), closing(p.tokens, p.index)
    if name not in _MATRICES and name not in _MEASURES:
        raise p.unreadable(f"cannot read the environment {name} as a matrix")
    p.next()
    rows: list[list[Term]] = [[p.enclosed()]]
    while p.index < end:
        if p.accept("&"):
            rows[-1].append(p.enclosed())
        elif not p.accept(r"\\"):
            raise p.unexpected(r"& or \\")
        elif p.index < end:
            rows.append([p.enclosed()])
    p.next()
    matrix = p.make(opening, p.build.block, rows)
    return p.apply(opening, _MEASURES[name], matrix) if name in _MEASURES else matrix


def angle(p: "Parser") -> Term:
    """`⟨x, y⟩`, the inner product."""
    opening = p.next()
    left = p.enclosed()
    p.expect(",")
    right = p.enclosed()
    p.expect("⟩")
    _ = p.accept("_", "F") or p.accept("_", "{", "F", "}")
    if left.shape.is_scalar and p.formula.is_lenient and p.otherwise(opening):
        return listed(p, opening, [left, right])
    return p.make(opening, functions.inner, p.build, left, right)


def bars(p: "Parser") -> Term:
    """`|x|` is an absolute value, a vector's length or a determinant. `‖x‖` and `||x||` are norms."""
    opening = p.next()
    is_double = opening.text == "|" == p.token.text and p.token.gap == TIGHT
    if is_double and not p.otherwise(opening):
        p.next()
        inside = p.enclosed(bar="|")
        p.expect("|")
        p.expect("|")
        return _norm(p, opening, inside)
    p.last_bars = None
    start = p.index
    inside = p.enclosed(bar=opening.text if opening.kind == "sign" else None)
    if is_double and p.last_bars == (start, p.index):
        raise p.unexpected("more between the bars")  # that was the norm, read above
    p.expect(opening.text)
    p.last_bars = (start - 1, p.index)
    if opening.text == "‖" or not inside.shape.is_square:
        return _norm(p, opening, inside)
    return p.apply(opening, "abs" if inside.shape.is_scalar else "det", inside)


def _norm(p: "Parser", opening: Token, inside: Term) -> Term:
    exponent = None
    if p.token.text == "^":
        after = closing(p.tokens, p.index + 1) + 1 if p.peek().text == "{" else p.index + 2
        if after < len(p.tokens) and p.tokens[after].text == "_":
            p.next()
            exponent = p.argument()
    order = "fro"
    if p.accept("_"):
        end = closing(p.tokens, p.index) if p.token.text == "{" else p.index
        order = "".join(p.next().text for _ in range(p.index, end + 1)).strip("{}")
    norm = p.make(opening, functions.norm, p.build, inside, order)
    return norm if exponent is None else p.apply(opening, "pow", norm, exponent)
