"""Reads what follows `let`: `A, B: matrix(n, n) invertible`, or `P := v*v'`."""

import re
from typing import NamedTuple

from ..errors import ShapeError
from ..sizes import SCALAR, Shape, Size
from ..terms import Symbol
from ..theories import QUALIFIERS
from .parsing.lexer import Lexer
from .parsing.words import find_names
from .source import Source

_PARTS = re.compile(r"\s*(?:let\s)?(?P<names>[^:]*)(?P<sign>:=?)", re.IGNORECASE)
_KIND = re.compile(r"\s*(?P<kind>[A-Za-z]+)\s*(?:\((?P<sizes>[^()]*)\))?")
_SIZE_FACTOR = re.compile(r"[A-Za-z]\w*|0*[1-9][0-9]{0,8}", re.ASCII)
_KINDS = {"real": 0, "complex": 0, "vector": 1, "matrix": 2}  # how many sizes each takes


class Definition(NamedTuple):
    name: str
    body: Source


def read_declaration(source: Source) -> list[Symbol] | Definition:
    if (parts := _PARTS.match(source.text)) is None:
        raise source.unreadable("expected a declaration such as `A: matrix(m, n)` or `P := v*v'`")
    names, rest = read_names(source.cut(*parts.span("names"))), source.cut(parts.end())
    if parts["sign"] == ":":
        shape, qualifiers = _read_kind(rest)
        return [Symbol(name, shape, qualifiers) for name in names]
    if len(names) > 1:
        raise source.unreadable(":= names one expression", parts.start("sign"))
    return Definition(names[0], rest)


def read_names(source: Source) -> list[str]:
    """Names parted by commas, in any spelling."""
    if re.fullmatch(r"\s*[A-Za-z]\w*(\s*,\s*[A-Za-z]\w*)*\s*", source.text, re.ASCII):
        return re.findall(r"\w+", source.text)
    tokens = find_names(source._replace(is_tex=False), Lexer(source).tokens, lambda spelling: True)
    for index, token in enumerate(tokens):
        if token.kind != "name" if index % 2 == 0 else token.text not in (",", ""):
            raise source.unreadable("expected names parted by commas", token.at)
    return [token.text for token in tokens[::2]]


def _read_kind(source: Source) -> tuple[Shape, frozenset[str]]:
    match = _KIND.match(source.text)
    start = len(source.text) - len(source.text.lstrip())
    if match is None or (kind := match["kind"].lower()) not in _KINDS:
        raise source.unreadable("expected real, vector(n) or matrix(m, n)", start)
    count = _KINDS[kind]
    allowed = [name for name, record in QUALIFIERS.items() if kind in record.kinds]
    allowed = ["nonzero"] if kind == "complex" else allowed
    spelled = re.split("[,×]", match["sizes"]) if match["sizes"] else []
    if len(spelled) != count:
        raise source.unreadable(f"{kind} takes {('no size', 'one size', 'two sizes')[count]}", start)
    sizes = [_read_size(text, source, match.start("sizes")) for text in spelled]
    shape = Shape.of(*sizes) if sizes else SCALAR
    qualifiers = {"complex"} & {kind}
    for word in re.compile(r"[^\s,]+").finditer(source.text, match.end()):
        if (qualifier := word[0].lower()) not in allowed:
            raise source.unreadable(f"a {kind} may be {', '.join(allowed)}, but not {word[0]}", word.start())
        qualifiers.add(qualifier)
        if cause := _impossibility(shape, qualifiers):
            raise ShapeError(cause, source.locate(word.start()))
    return shape, frozenset(qualifiers)


def _impossibility(shape: Shape, qualifiers: set[str]) -> str | None:
    """Why no matrix of this shape has these qualifiers, if that is plain to see."""
    rows, columns = shape.rows.fixed, shape.columns.fixed
    if not shape.is_square and (square := [name for name in qualifiers if QUALIFIERS[name].needs_square]):
        return f"only a square matrix is {min(square)}, and this is {shape}"
    if "orthonormal" in qualifiers and rows and columns and rows < columns:
        return f"a {shape} matrix has too few rows for its columns to be orthonormal"
    if {"skew", "posdef"} <= qualifiers:
        return "no matrix is both skew and posdef"
    if "skew" in qualifiers and rows and rows % 2 and qualifiers & {"invertible", "orthonormal", "rotation"}:
        return f"a skew {shape} matrix is singular, since its size is odd"
    return None


def _read_size(text: str, source: Source, at: int) -> Size:
    total = Size(())
    for monomial in text.split("+"):
        product = Size.of(1)
        for factor in re.sub(r"\b(\d+)(?=[A-Za-z])", r"\1*", monomial).split("*"):
            if not _SIZE_FACTOR.fullmatch(factor := factor.strip()):
                raise source.unreadable(
                    f"a size is a positive whole number or a name, not `{text.strip()}`", at
                )
            product *= Size.of(int(factor) if factor.isdigit() else factor)
        total += product
    return total
