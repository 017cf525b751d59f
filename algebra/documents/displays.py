"""Cuts displayed mathematics into statements, and each statement into sides and signs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..reading.functions import FUNCTION_NAMES
from .macros import Traced, argument_at

_SIGN = (
    r":=|[<>]=?|=|[≤≥≠≈]"
    r"|\\(?:[lg]eq?|[lg]eqslant|neq?|coloneqq|triangleq|equiv|approx|propto|simeq|sim|cong"
    r"|doteq|eqqcolon|succeq|preceq|succ|prec|ll|gg)(?![A-Za-z])"
)
_OPERATOR = r"[-+*/]|\\(?:times|cdot|odot|otimes)(?![A-Za-z])"
_MARK = re.compile(
    rf"""(?P<row>\\\\\*?(?:\[[-0-9. ]+[a-z]{{2}}\])?)
    |(?P<open>\\begin\s*\{{[^{{}}]*\}}|\{{)|(?P<close>\\end\s*\{{[^{{}}]*\}}|\}})
    |(?P<in>[(\[]|\\langle|\\\{{)|(?P<out>[)\]]|\\rangle|\\\}})
    |(?P<sign>{_SIGN})
    |(?P<gap>&|\\q?quad(?![A-Za-z]))
    |(?P<words>\\(?:text(?:rm|it|bf|normal)?|mbox|(?:short)?intertext)\s*(?=\{{))
    |(?P<stop>[,;]|\.(?![0-9])|\\(?:implies|iff|(?:Long)?[RrLl](?:eftr)?ightarrow|therefore|because)(?![A-Za-z]))
    |\\(?:left|right)\.|\\[A-Za-z]+|\\.""",
    re.VERBOSE | re.DOTALL,
)
# Each decoration: how many arguments it takes, and which of them is mathematics.
_DECORATIONS = {
    **dict.fromkeys(("nonumber", "notag", "qedhere", "displaybreak", "allowbreak", "MoveEqLeft"), (0, None)),
    **dict.fromkeys(("label", "tag", "tag*", "color", "phantom", "hphantom", "hspace", "hspace*"), (1, None)),
    **dict.fromkeys(("lefteqn", "shoveleft", "shoveright", "boxed", "Aboxed", "mathrel"), (1, 0)),
    **dict.fromkeys(("overset", "underset", "stackrel", "textcolor"), (2, 1)),
    **dict.fromkeys(("underbrace", "overbrace"), (1, 0)),
}
_DECORATION = re.compile(
    r"\\(?P<name>[A-Za-z]+\*?)|\\\\"
    r"|(?P<idle>(?<![\^_}])(?<!frac)\{\})"
)
_INNER = re.compile(
    r"\\(?:begin|end)\s*\{(?:aligned|split|gathered|multlined)\}(?:\[[tbc]\])?|\\begin\{alignedat\}\{\d\}|\\end\{alignedat\}"
)
_SPACES = r"(?:\s|\\[,;:! ]|~|\\(?:left|right)\.)*"
_IS_BLANK = re.compile(rf"{_SPACES}$")
_STARTS_WITH_SIGN = re.compile(rf"{_SPACES}(?:{_SIGN})")
_STARTS_WITH_OPERATOR = re.compile(rf"{_SPACES}(?:{_OPERATOR})")
_NEEDS_MORE = re.compile(rf"(?:{_SIGN}|{_OPERATOR}){_SPACES}$")
_REASON = re.compile(
    r"\s*(?:\\left)?[(\[]\s*(?:\\(?:text|mbox|eqref|ref|because).*|\d+[)\]]\s*)$|\s*\\forall", re.DOTALL
)


class Statement(NamedTuple):
    """A chain. It has one more side than signs, and its first side is blank if it continues another."""

    sides: list[Traced]
    signs: list[Traced]
    words: str  # the text that leads into it on its row, such as "where"


class _Piece(NamedTuple):
    """What stands between two breaks."""

    start: int
    stop: int
    signs: list[tuple[int, int]]
    breaks: list[str]  # the kinds of break before it
    words: str


def is_blank(side: Traced) -> bool:
    return bool(_IS_BLANK.match(side.text))


def statements(display: Traced, is_one_formula: bool) -> list[Statement]:
    display = _undecorated(display)
    found: list[Statement] = []
    pieces = list(_pieces(display.text))
    for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
        text = display.text[piece.start : piece.stop]
        if piece.breaks[-1:] in (["gap"], ["words"]) and "row" not in piece.breaks and _REASON.match(text):
            continue
        edges = [piece.start, *(edge for sign in piece.signs for edge in sign), piece.stop]
        parts = [display.cut(start, stop) for start, stop in zip(edges, edges[1:], strict=False)]
        sides, signs = parts[::2], parts[1::2]
        is_left_side = (
            following is not None
            and following.breaks == ["gap"] * len(following.breaks)
            and bool(_STARTS_WITH_SIGN.match(display.text, following.start))
        )
        if not found or not _continues(found[-1], piece, text, bool(signs) or is_left_side, is_one_formula):
            found.append(Statement(sides, signs, piece.words))
            continue
        last = found[-1]
        if signs and last.signs and is_blank(last.sides[-1]) and is_blank(sides[0]):
            last.signs.pop()  # the sign is repeated after the line break
            last.sides.pop()
        last.sides[-1] = Traced.join([last.sides[-1], Traced.at(" ", display.origins[piece.start]), sides[0]])
        last.sides.extend(sides[1:])
        last.signs.extend(signs)
    return found


def _continues(last: Statement, piece: _Piece, text: str, has_sign: bool, is_one_formula: bool) -> bool:
    end = last.sides[-1]
    if _STARTS_WITH_SIGN.match(text) or is_blank(end) or _NEEDS_MORE.search(end.text[-40:]):
        return True
    after_row = piece.breaks[piece.breaks.index("row") + 1 :] if "row" in piece.breaks else None
    if "stop" in piece.breaks or piece.words:
        return False
    is_indented = after_row is not None and (is_one_formula or "gap" in after_row)
    if _STARTS_WITH_OPERATOR.match(text):
        is_minus = re.match(rf"{_SPACES}-", text) and (after_row is None or len(after_row) < 2)
        return not (has_sign and last.signs and is_minus and not is_one_formula)
    return is_indented and (is_one_formula or not has_sign)


def _pieces(text: str) -> Iterator[_Piece]:
    depth = brackets = start = position = 0
    signs: list[tuple[int, int]] = []
    breaks: list[str] = []
    words = ""
    while mark := _MARK.search(text, position):
        kind, position = mark.lastgroup, mark.end()
        depth += (kind == "open") - (kind == "close")
        brackets += 0 if depth else (kind == "in") - (kind == "out")
        if depth or kind not in ("sign", "row", "gap", "words", "stop"):
            continue
        said = ""
        if kind == "words" and (argument := argument_at(text, position)):
            said = text[argument[0] : argument[1]].strip()
            if (
                said in FUNCTION_NAMES
                or len(said) == 1
                and said.isalpha()
                or text[: mark.start()].endswith(("_", "^"))
                or _is_operand(text[start : mark.start()], breaks, mark[0], text[argument[2] :][:80])
            ):
                continue
            position = argument[2]
        if kind == "sign":
            signs += [mark.span()] * (brackets <= 0)
        elif brackets <= 0 or (
            kind == "row" and _STARTS_WITH_SIGN.match(text[position:][:80].replace("&", ""))
        ):
            if not _IS_BLANK.match(text[start : mark.start()]):
                yield _Piece(start, mark.start(), signs, breaks, words)
                signs, breaks, words = [], [], ""
            breaks.append(kind)
            words, start, brackets = "" if kind == "row" else said or words, position, 0
    if not _IS_BLANK.match(text[start:]):
        yield _Piece(start, len(text), signs, breaks, words)


def _is_operand(before: str, breaks: list[str], command: str, after: str) -> bool:
    """Whether words stand for a quantity, as in `\\text{cost} = a` and `a = \\text{const}`."""
    if "intertext" in command:
        return False
    if _IS_BLANK.match(before) and ("row" in breaks or not breaks):
        return bool(_STARTS_WITH_SIGN.match(after.replace("&", "")))
    return bool(_NEEDS_MORE.search(before[-40:]))


def without_breaks(side: Traced) -> Traced:
    """The side without the line breaks that fall inside its brackets. Those of its matrices stay."""
    characters, depth = list(side.text), 0
    for mark in _MARK.finditer(side.text):
        depth += (mark.lastgroup == "open") - (mark.lastgroup == "close")
        if depth == 0 and mark.lastgroup in ("row", "gap"):
            characters[mark.start() : mark.end()] = " " * len(mark[0])
    return side._replace(text="".join(characters))


def _undecorated(display: Traced) -> Traced:
    """The display with spaces in place of its labels, colours, braces under terms and the like."""
    text = _INNER.sub(lambda match: " " * len(match[0]), display.text)
    characters = list(text)
    for command in _DECORATION.finditer(text):
        if command["idle"]:
            characters[command.start() : command.end()] = "  "
        if command["name"] not in _DECORATIONS:
            continue
        count, kept = _DECORATIONS[command["name"]]
        end, arguments = command.end(), []
        while len(arguments) < count and (argument := argument_at(text, end)):
            arguments.append(argument)
            end = argument[2]
        is_brace = command["name"].endswith("brace")
        if is_brace and text[end : end + 1] in ("_", "^") and (note := argument_at(text, end + 1)):
            end = note[2]
        start, stop, _ = arguments[kept] if kept is not None and len(arguments) == count else (end, end, end)
        characters[command.start() : start] = " " * (start - command.start())
        characters[stop:end] = " " * (end - stop)
    return display._replace(text="".join(characters))
