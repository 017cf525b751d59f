"""What people write on an answer line, and the notation does not have. Each habit is respelled as text."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from fractions import Fraction
from math import prod
from unicodedata import numeric

from ..names import GREEK, parse_name
from ..sizes import Shape
from .elaboration.setting import Vocabulary

_LONGEST = 2000  # characters. A longer text was not written by hand.
_START = r"(?<![\w.^/])(?<![/^] )"  # of a number that is no exponent or divisor
_SCIENTIFIC = re.compile(
    rf"{_START}(\d+(?:\.\d+)?)(?: ?[xX] ?10 ?"
    r"(?:(?:\^|\*\*) ?(?:([-+−]?\d+)|[({]([-+−]?\d+)[)}])|([⁻⁰¹²³⁴-⁹]+))"
    r"| [eE](\d+))(?![\w^]|\.\d|\*\*)"
)
_REPEATING = re.compile(r"(?<![\w.])(\d{1,30}\.\d{0,30})\((\d{1,30})\)")
_RAISED = str.maketrans("⁻−⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_LEAD = re.compile(r"^(?:(?:so|thus|hence|therefore|∴),? +|(?:the +\w+|answer|result|it) +is:? +)+", re.I)
_MEASURE = re.compile(
    r"^(?:rank|det|determinant|trace|dim|dimension|nullity) +(?:is +)?(?=[-−]?[\d./]+$)", re.I
)
_REMARK = re.compile(
    r" +\((?:(?:by|since|because|from|using|see) [a-z]{3}[^()]*|approx\.?|approximately|I think"
    r"|rounded|exact|exactly|(?:to )?\d ?(?:d\.?p\.?|s\.?f\.?|decimal places))\)\.?$",
    re.I,
)
_ASIDE = re.compile(r"(.*[\d%)\]]) +\((?:[=≈~] ?)?((?:[^()]|\([^()]*\))+)\)\.?")
_COUNTED = r"px(?:/frame)?|pixels?(?:(?:/| per )frame)?|rad|radians?|units?|frames?|bits?|points?"
_SCALED = r"[mck]?m|m?s|sec|seconds?|m/s|km/h|k?Hz|fps|dB"  # 5 mm is wrong for 5 m
_UNIT = re.compile(
    rf"(?<=[\d)\]}}])(?: |\\[, ])*(?:\\(?:text|mathrm)\{{ *)?({_COUNTED}|{_SCALED})(?: *\}})?\.?$"
)
_WHOLE_ANSWERS = {  # inside a formula these could be products
    r"([-−]?)([1-9]\d*) (\d+)/(\d+)": lambda it: f"{it[1]}{int(it[2]) * int(it[4]) + int(it[3])}/{it[4]}",
    r"([-−]?)([1-9]\d*) ?([¼½¾⅓⅔⅛])": lambda it: (
        f"{it[1]}{int(it[2]) + Fraction(numeric(it[3])).limit_denominator(8)}"
    ),
    r"[-−]?[1-9]\d{0,2}(?:\s\d{3})+": lambda it: "".join(it[0].split()),
    r"([-−]?[\d.]+) ?deg(?:rees?)?": r"\1°",
}
_NAMED_ENTRY = re.compile(r" *(\\?\w+(?:_?\{\w+\})?) *= *([^=]+)")
_COORDINATES = ("xyzw", "XYZW", "uvw", "abcd")
_NUMBER = r"[-+−]?[\d.]+(?:/\d+)?"
_ROW = re.compile(rf"{_NUMBER}(?:(?: *, *|[ \t]+){_NUMBER})*")
_BETWEEN_ROWS = re.compile(r"\s*(?:[)\]}]\s*[,;]?\s*[(\[{]|[;\n])\s*")
_GRID = re.compile(r"(?P<label>\w+ *= *)?[(\[{\s]*(?P<rows>.*?)[)\]}\s]*(?P<turned>\^T|['ᵀ])?", re.DOTALL)
_ROUND_WITH_SEMICOLONS = re.compile(r"\(([^()\\;]+;[^()\\]+)\)")
_PERCENTAGE = re.compile(r"(?<![^=\s])(-?\d{1,9}(?:\.\d{1,15})?) ?\\?%$")
_EQUALS = re.compile(r"(?<![!<>:=])=(?!=)")
_COMMA = r"(?:,|\{,\}|[’'])"
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:(?:,\d{3}){2,}(?:\.\d+)?|,\d{3}\.\d+)(?![\d,])")


def in_notation(text: str, vocabulary: Vocabulary, shape: Shape | None, lenient: bool) -> str:
    """The same answer to a question that asks for this shape."""
    if len(text) > _LONGEST:
        return text
    text = _REMARK.sub("", _LEAD.sub("", with_plain_numbers(text, vocabulary)))
    text = re.sub(
        r"(?:^|(?<=[\d=*/+-])) *root ?(?=\d)", "√", re.sub(r"^(\w{1,2}) is (?=[-−\d(\[])", r"\1 = ", text)
    )
    text = _with_plain_signs(text) if lenient else text
    if shape is None:
        return text
    text = without_unit(text, vocabulary)
    if shape.is_scalar:
        for whole_number, plain in _WHOLE_ANSWERS.items():
            text = re.sub(rf"(?:^|(?<==)) *{whole_number}\.?$", plain, text)
        return _PERCENTAGE.sub(lambda found: f"{Decimal(found[1]).scaleb(-2):f}", _MEASURE.sub("", text))
    if lenient and shape.is_column and re.search(rf"\( *{_NUMBER}(?: *\| *{_NUMBER})+ *\)$", text):
        text = text.replace("|", ",")  # a point, as German schools write it
    if shape.is_column and (entries := _named_entries(text)):
        return entries
    return _grid(text, shape) or _ROUND_WITH_SEMICOLONS.sub(r"[\1]", text) if lenient else text


def with_plain_numbers(text: str, vocabulary: Vocabulary) -> str:
    """`1.5x10^3`, `3 e8`, `0.(3)` and `5!!`."""

    def scientific(found: re.Match[str]) -> str:
        if vocabulary.find(f"e{found[5]}" if found[5] else "x10"):
            return found[0]
        return f"{found[1]}E{next(filter(None, found.groups()[1:])).translate(_RAISED)}"

    def repeating(found: re.Match[str]) -> str:
        """`0.5(4) + 1` has a product."""
        before, after = found.string[: found.start()].rstrip(" -−"), found.string[found.end() :].lstrip()
        is_alone = before[-1:] in "([,;=" and after[:1] in ")],;"
        return _as_fraction(found) if is_alone or found[1].endswith(".") else found[0]

    text = _REPEATING.sub(repeating, _SCIENTIFIC.sub(scientific, text))
    return re.sub(r"(?<![\w.])(\d{1,2})!!(?![!=])", lambda n: f"({prod(range(int(n[1]), 0, -2))})", text)


def with_decimal_points(text: str, shape: Shape) -> str | None:
    """The text with its commas as decimal points, unless one could part thousands or entries."""
    if len(text) > _LONGEST or (shape.is_scalar and re.search(r"(?:^|=) *\\?[(\[{][^()\[\]]*[)\]}]$", text)):
        return None
    if shape.is_scalar and _THOUSANDS.search(text):
        return _THOUSANDS.sub(lambda found: found[0].replace(",", ""), text)
    if re.search(rf"\d\.\d|\d{_COMMA}\d+{_COMMA}\d", text):
        return None
    if shape.is_scalar and re.search(rf"(?<!\d)[1-9]\d{{0,2}}{_COMMA}\d{{3}}(?!\d)", text):
        return None
    pointed = _all_pointed(text)
    if pointed != text and re.search(r"[\])] *; *[\[(]", text):  # semicolons stand for all commas
        return pointed.replace(";", ",")
    return pointed if pointed != text else None


def without_unit(text: str, vocabulary: Vocabulary, named: Collection[str] = ()) -> str:
    """Less a last `px`. A unit that has multiples goes only if it is the one such that is `named`."""
    found = _UNIT.search(text) if len(text) < _LONGEST else None
    if not found or vocabulary.find(found[1]) or all(map(vocabulary.find, found[1])):
        return text
    bare = text[: found.start()]
    is_safe = re.fullmatch(_COUNTED, found[1]) or set(named) == {found[1]}
    return bare if is_safe and not _unbalanced(bare) else text


def units_in(prose: str) -> set[str]:
    """Those that have multiples, and stand after a number or `in`."""
    return set(re.findall(rf"(?:\d\$?|\bin)(?:[ ~]|\\[, ])+(?:\\\w+\{{ *)?({_SCALED})(?![\w/])", prose))


def split_aside(text: str) -> tuple[str, str] | None:
    """`0.87 (87%)` as its two parts, which may also be factors."""
    found = _ASIDE.fullmatch(text) if len(text) < _LONGEST else None
    return (found[1], found[2]) if found else None


def second_thoughts(text: str) -> Iterator[tuple[str, str]]:
    """What else the writer may have meant, each after the words for it."""
    if len(text) > _LONGEST:
        return
    aside = split_aside(text)
    others = {
        "its commas are decimal points": _all_pointed(text),
        "its commas part thousands": re.sub(r"(?<=\d)[,’'](?=\d{3}(?!\d))", "", text),
        "its last bracket is an aside": aside[0] if aside else text,
        "its last bracket is a factor": f"{aside[0]}*({aside[1]})" if aside else text,
        "the digits in brackets are a factor": _REPEATING.sub(r"\g<1>0*(\2)", text),
        "the digits in brackets repeat": _REPEATING.sub(_as_fraction, text),
        "its slashes part coordinates": text.replace("/", ", ") if "," not in text else text,
        "its exponent takes in the division": re.sub(r"\^(-?[\w.^]+/[\w.]+)", r"^(\1)", text),
        "its angles are in degrees": re.sub(r"\b(sin|cos|tan) ?(?:\((\d+)\)|(\d+)$)", r"\1(\2\3°)", text),
        "a 2 after a function is a square": re.sub(r"\b(sin|cos|tan)2", r"\1^2 ", text),
        "the key is in degrees or per cent": re.sub(r"°| ?deg(?:rees?)?$|\^\{?\\circ\}?|\\?%", "", text),
    }
    yield from ((words, other) for words, other in others.items() if other != text)


def sides(text: str) -> list[str]:
    """The parts of `p = c + 2v = (8, -9)`."""
    return [side.strip() for side in _EQUALS.split(_with_plain_signs(text).strip("$ "))]


def numerals(text: str) -> str:
    """Only its signed numbers, as a list."""
    found = re.findall(r"(?:[-−] ?)?(?<![\w^.])\d*\.?\d+(?:/\d+)?", sides(text)[-1])
    return f"[{', '.join(found)}]"


def _all_pointed(text: str) -> str:
    return re.sub(rf"(?<=\d){_COMMA}(?=\d)|(?<=^\d),(?=\(\d+\)$)", ".", text)


def _as_fraction(found: re.Match[str]) -> str:
    unit = Fraction(1, 10 ** len(found[1].partition(".")[2]) * (10 ** len(found[2]) - 1))
    return f"({Fraction(found[1]) + int(found[2]) * unit})"


def _with_plain_signs(text: str) -> str:
    """`λ1 ≈ 2` as `λ_1 = 2`."""
    text = re.sub(r"≈|\\approx|^(?:~|(?:about|approx\.?|approximately) )", "=", text)
    return re.sub(r"^([α-ω])(\d) *=", r"\1_\2 =", text)


def _named_entries(text: str) -> str | None:
    """`y = 2, x = 1` as `[1, 2]`, if the names have an order of their own."""
    parts = re.split(r"(?:[,;\n]|,? and )(?= *[^\s=,;]+ *=)", text.strip("$. "))
    found = [entry for part in parts if (entry := _NAMED_ENTRY.fullmatch(part))]
    values = {
        parse_name(re.sub(r"[\\{}]", "", "".join(GREEK.get(c, c) for c in it[1]))): it[2] for it in found
    }
    if not 1 < len(values) == len(parts) or any("," in value for value in values.values()):
        return None
    places = [name.subscript for name in values], [name.stem for name in values]
    for own, other in (places, places[::-1]):
        for order in ("123456789", "012345678", *_COORDINATES) if len(set(other)) == 1 else ():
            if set(own) == set(order[: len(own)]):
                by_place = dict(zip(own, values.values(), strict=True))
                return f"[{', '.join(by_place[place] for place in order[: len(own)])}]"
    return None


def _grid(text: str, shape: Shape) -> str | None:
    """Plain numbers in rows, with any brackets or none, if they have just this shape."""
    found = None if shape.rows.names else _GRID.fullmatch(text)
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
