"""Reads what follows `let`: `A, B: matrix(n, n) invertible`, `P := v*v'` or `f(u) := u'*u`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..errors import NOWHERE, ShapeError
from ..sizes import SCALAR, Shape, Size
from ..symbols import FACTORISATIONS, Family, Function, Index, Random, RandomFamily
from ..terms import Symbol, Term
from ..theories import QUALIFIERS
from .parsing.lexer import Lexer
from .parsing.statements import qualifier_words
from .parsing.words import find_names
from .source import Source

_PARTS = re.compile(r"\s*(?:let\s)?(?P<names>[^:(]*)(?:\((?P<parameters>[^:()]*)\)\s*)?(?P<sign>:=?)", re.I)
_FACTORISATION = re.compile(rf"\s*(?:\\\w+\{{)?(?P<kind>{'|'.join(FACTORISATIONS)})\}}?\s*(?=\()", re.I)
_KIND = re.compile(r"\s*(?P<kind>[A-Za-z]+)\s*(?:\((?P<sizes>[^()]*)\))?")
_FAMILY = re.compile(r"\s*family\s*\((?P<size>[^()]*)\)\s*of\b", re.I)
_FUNCTION = re.compile(r"\s*function\s*\((?P<takes>.*?)\)\s*(?:->|→|\\to\b)", re.I | re.S)
_NORMAL = re.compile(r"(?<=[\s,)])normal\s*\(", re.I)
_SIZE_FACTOR = re.compile(r"[A-Za-z]\w*|0*[1-9][0-9]{0,8}", re.ASCII)
_KINDS = {"real": 0, "complex": 0, "vector": 1, "matrix": 2, "index": 1}  # how many sizes each takes
_EXPECTED = "real, vector(n), matrix(m, n), index(n), family(N) of vector(d) or function(real) -> real"


class Definition(NamedTuple):
    """`name := body`, or with parameters `name(u, v) := body`."""

    name: str
    body: Source
    parameters: tuple[str, ...] = ()


class Factorisation(NamedTuple):
    """`U, s, V := svd(source)`"""

    names: tuple[str, ...]
    kind: str
    source: Source


Reader = Callable[[Source, Shape], Term]


def read_declaration(source: Source, read: Reader) -> list[Symbol] | Definition | Factorisation:
    """`read` gives the mean and the covariance in `normal(mu, S)`."""
    if (parts := _PARTS.match(source.text)) is None or (parts["sign"] == ":" and parts["parameters"]):
        raise source.unreadable("expected a declaration such as `A: matrix(m, n)` or `P := v*v'`")
    names, rest = read_names(source.cut(*parts.span("names"))), source.cut(parts.end())
    if parts["sign"] == ":":
        make = _read_symbol(rest, read)
        try:
            return [make(name) for name in names]
        except ShapeError as error:
            raise ShapeError(error.cause, rest.locate(0)) if error.place == NOWHERE else error from None
    called = None if parts["parameters"] else _FACTORISATION.match(rest.text)
    if called and _listed(rest, called.end())[1] == len(rest.text.rstrip()):
        return Factorisation(tuple(names), called["kind"].lower(), rest.cut(called.end()))
    if len(names) > 1:
        cause = ":= names one expression, or the factors of eigh(S), svd(A) or qr(A)"
        raise source.unreadable(cause, parts.start("sign"))
    has_parameters = parts["parameters"] is not None
    parameters = read_names(source.cut(*parts.span("parameters"))) if has_parameters else ()
    return Definition(names[0], rest, tuple(parameters))


def declared_names(source: Source) -> list[str]:
    """The names before the colon, whatever follows it."""
    parts = _PARTS.match(source.text)
    return read_names(source.cut(*parts.span("names"))) if parts else []


def _listed(source: Source, opening: int) -> tuple[list[Source], int]:
    """What commas part in the bracket that opens at this offset, and the offset after it."""
    depth, start, found = 0, opening + 1, []
    for offset, character in enumerate(source.text[opening:], opening):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 or (depth == 1 and character == ","):
            found.append(source.cut(start, offset))
            start = offset + 1
        if depth == 0:
            return found, start
    raise source.unreadable("this ( is never closed", opening)


def _read_symbol(source: Source, read: Reader) -> Callable[[str], Symbol]:
    """What makes a symbol of this kind from its name."""
    if function := _FUNCTION.match(source.text):
        takes = [_read_kind(each) for each in _listed(source, function.start("takes") - 1)[0]]
        shape, qualifiers = _read_kind(source.cut(function.end()))
        if any(each.qualifiers for each in takes) or not qualifiers <= QUALIFIERS.keys():
            raise source.unreadable(
                "a function takes reals, vectors or matrices, and only its result has qualifiers"
            )
        return lambda name: Function(name, shape, qualifiers, takes=tuple(each.shape for each in takes))
    count, normal = None, ()
    if family := _FAMILY.match(source.text):
        count, source = _read_size(family["size"], source, family.start("size")), source.cut(family.end())
    if found := _NORMAL.search(source.text):
        normal, end = _listed(source, found.end() - 1)
        if len(normal) != 2:
            raise source.unreadable("normal takes a mean and a covariance", found.start())
        text = source.text[: found.start()] + " random".ljust(end - found.start()) + source.text[end:]
        source = source._replace(text=text)
    shape, qualifiers = _read_kind(source)
    if "index" in qualifiers:
        if count or qualifiers != {"index"}:
            raise source.unreadable("an index is one whole number, with no qualifiers")
        return lambda name: Index(name, count=shape.rows)
    if "random" not in qualifiers:
        return lambda name: (
            Family(name, shape, qualifiers, count=count) if count else Symbol(name, shape, qualifiers)
        )
    qualifiers -= {"random"}
    if normal and qualifiers:
        raise source.unreadable(f"a normal symbol takes all real values, so it is not {min(qualifiers)}")
    moments = tuple(map(read, normal, (shape, Shape(shape.rows, shape.rows))))
    if count:
        return lambda name: RandomFamily(name, shape, qualifiers, count=count, normal=moments)
    return lambda name: Random(name, shape, qualifiers, normal=moments)


def read_names(source: Source) -> list[str]:
    """Names parted by commas, in any spelling."""
    if re.fullmatch(r"\s*[A-Za-z]\w*(\s*,\s*[A-Za-z]\w*)*\s*", source.text, re.ASCII):
        return re.findall(r"\w+", source.text)
    tokens = find_names(source._replace(is_tex=False), Lexer(source).tokens, lambda spelling: "real")
    for index, token in enumerate(tokens):
        if token.kind != "name" if index % 2 == 0 else token.text not in (",", ""):
            raise source.unreadable("expected names parted by commas", token.at)
    return [token.text for token in tokens[::2]]


class _Kind(NamedTuple):
    shape: Shape
    qualifiers: frozenset[str]  # with `index` and `random`


def _read_kind(source: Source) -> _Kind:
    match = _KIND.match(source.text)
    start = len(source.text) - len(source.text.lstrip())
    if match is None or (kind := match["kind"].lower()) not in _KINDS:
        raise source.unreadable(f"expected {_EXPECTED}", start)
    count = _KINDS[kind]
    allowed = [name for name, record in QUALIFIERS.items() if kind in record.kinds]
    allowed = [*(["nonzero"] if kind == "complex" else allowed), "random"]
    spelled = re.split("[,×]", match["sizes"]) if match["sizes"] else []
    if len(spelled) != count:
        raise source.unreadable(f"{kind} takes {('no size', 'one size', 'two sizes')[count]}", start)
    sizes = [_read_size(text, source, match.start("sizes")) for text in spelled]
    shape = Shape.of(*sizes) if sizes else SCALAR
    qualifiers = {"complex", "index"} & {kind}
    for qualifier in qualifier_words(source.text[match.end() :]):
        at = max(source.text.lower().find(qualifier, match.end()), match.end())
        if qualifier not in allowed:
            raise source.unreadable(f"a {kind} may be {', '.join(allowed)}, but not {qualifier}", at)
        qualifiers |= {qualifier, *["complex"] * (qualifier == "hermitian")}
        if cause := _impossibility(shape, qualifiers & QUALIFIERS.keys()):
            raise ShapeError(cause, source.locate(at))
    return _Kind(shape, frozenset(qualifiers))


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
