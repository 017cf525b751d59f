"""What students write on an answer line, and the notation does not have: bare grids, percentages, chains."""

import re
from decimal import Decimal

from ...algebra.sizes import Shape

_NUMBER = r"[-+−]?[\d.]+(?:/\d+)?"
_ROW = re.compile(rf"{_NUMBER}(?:(?: *, *|[ \t]+){_NUMBER})*")
_BETWEEN_ROWS = re.compile(r"\s*(?:[)\]}]\s*[,;]?\s*[(\[{]|[;\n])\s*")
_GRID = re.compile(r"(?P<label>\w+ *= *)?[(\[{\s]*(?P<rows>.*?)[)\]}\s]*(?P<turned>\^T|['ᵀ])?", re.DOTALL)
_ROUND_WITH_SEMICOLONS = re.compile(r"\(([^()\\;]+;[^()\\]+)\)")
_PERCENTAGE = re.compile(r"(?<![^=\s])(-?\d{1,9}(?:\.\d{1,15})?) ?\\?%$")
_EQUALS = re.compile(r"(?<![!<>:=])=(?!=)")
_LONGEST_GRID = 2000  # characters


def in_notation(text: str, shape: Shape) -> str:
    """The same answer to a question that asks for this shape."""
    text = _with_plain_signs(text)
    if shape.is_scalar:
        return _PERCENTAGE.sub(lambda found: f"{Decimal(found[1]).scaleb(-2):f}", text)
    return _grid(text, shape) or _ROUND_WITH_SEMICOLONS.sub(r"[\1]", text)


def sides(text: str) -> list[str]:
    """The parts of `p = c + 2v = (8, -9)`."""
    return [side.strip() for side in _EQUALS.split(_with_plain_signs(text).strip("$ "))]


def numerals(text: str) -> str:
    """Only its signed numbers, as a list."""
    found = re.findall(r"(?:[-−] ?)?(?<![\w^.])\d*\.?\d+(?:/\d+)?", sides(text)[-1])
    return f"[{', '.join(found)}]"


def _with_plain_signs(text: str) -> str:
    """`λ1 ≈ 2` as `λ_1 = 2`."""
    return re.sub(r"^([α-ω])(\d) *=", r"\1_\2 =", re.sub(r"≈|\\approx", "=", text))


def _grid(text: str, shape: Shape) -> str | None:
    """Plain numbers in rows, with any brackets or none, if they have just this shape."""
    found = _GRID.fullmatch(text) if len(text) < _LONGEST_GRID and not shape.rows.names else None
    lines = _BETWEEN_ROWS.split(found["rows"]) if found else []
    if not (found and all(map(_ROW.fullmatch, lines))) or _unbalanced(text):
        return None
    rows = [re.findall(_NUMBER, line) for line in lines]
    if shape.is_column and len(rows) == 1 and not text.endswith("]]"):
        rows = [[entry] for entry in rows[0]]
    elif found["turned"]:
        return None
    if {(len(rows), len(row)) for row in rows} != {tuple(size.fixed for size in shape)}:
        return None
    return (found["label"] or "") + "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"


def _unbalanced(text: str) -> bool:
    return any(text.count(opening) != text.count(closing) for opening, closing in ("()", "[]", "{}"))
