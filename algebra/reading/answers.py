"""A typed answer: a formula, perhaps in a box, after a label such as `p =`, or before a full stop."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..errors import InputError, ShapeError
from ..names import parse_name
from ..sizes import Shape
from ..symbols import Function
from ..terms import Block, Term
from . import limits
from .elaboration.setting import Setting, Vocabulary
from .functions import FUNCTION_NAMES, measures_matrices
from .parsing.lexer import Lexer, closing, top_level
from .readings import only_reading, parse_under
from .source import NEW_LINE, Source, Token

# A label is matched as a string of its tokens, in which w is a word, F a function and 9 a number.
_MARK = r"(?:-?9|[-+w*⋆⊤′]|\([w9](?:[-+]9)?\)|w[-+]9)"
_SCRIPT = rf"(?:_(?:[w9]|\{{[^{{}}]*\}})|\^(?:{_MARK}|\{{{_MARK}\}})|['*])"
_NAME = rf"(?:∇{_SCRIPT}?)?Δ?(?:a?w|a?\{{a?w{_SCRIPT}?\}}){_SCRIPT}*(?:\([^=]*\))?"
_LABEL = re.compile(rf"F?{_NAME}|F\([^=]*\)|[|‖]+{_NAME}[|‖]+{_SCRIPT}*|f\{{[∂w]+\}}\{{[∂w]+\}}|[∂w]+/[∂w]+")
_CODES = {r"\hat": "a", r"\tilde": "a", r"\bar": "a", r"\dot": "a", r"\frac": "f"}


def read_answer(source: Source, vocabulary: Vocabulary, key: Term | Shape | None, lenient: bool) -> Term:
    keys, key_shape = ((key,), key.shape) if isinstance(key, Term) else ((), key)
    lexer = Lexer(source)
    if (dots := re.search(r"\.\s*\.", source.text)) and not re.search(r"\bfor\b|=\s*1\s*\.\.", source.text):
        raise source.unreadable(
            "only exact values can be compared, so write a fraction for the dots", dots.start()
        )
    tokens = _with_angles(_bare(lexer.tokens, vocabulary))
    is_list_expected = lenient and key_shape is not None and not key_shape.is_scalar
    if is_list_expected and any(token.text == "," for _, token in top_level(tokens)):
        tokens = [Token("open", "(", 0), *tokens, Token("close", ")", len(source.text))]
    for index, token in top_level(tokens):
        is_signed = token.text in "+-" and tokens[index + 1 :] and not tokens[index + 1].gap
        if index and token.gap == NEW_LINE and is_signed and tokens[index - 1].kind != "sign":
            cause = "this line could go on with the one before or be a second answer: write one line"
            raise source.unreadable(cause, token.at)
        if token.text == "=":
            raise source.unreadable("an answer is one expression, perhaps after a name and =", token.at)
    texts = {token.text for token in tokens}
    lexer.tokens = tokens
    formula = parse_under(vocabulary, lexer, may_be_function=partial(_may_be_function, vocabulary, lenient))
    setting = Setting(
        formula, vocabulary, key_shape, keys, is_answer=True, is_lenient=lenient, lists_are_rows=";" in texts
    )
    try:
        term = only_reading(setting).terms[0]
    except ShapeError:
        if (term := _in_another_dialect(setting)) is None:
            raise
    # [3, -2]^T is meant as a column, and NumPy's flat arrays are neither rows nor columns.
    if term.shape.transposed == key_shape != term.shape and (lenient or "array" in texts):
        if (
            isinstance(term, Block)
            and len(term.rows) == 1
            and tokens[0].text == "[" != tokens[1].text
            and all(e.shape.is_scalar for e in term.parts)
        ):
            return Block(tuple((entry,) for entry in term.parts))  # [3 -2], as NumPy prints it
        return _in_another_dialect(setting) or term
    return term


def _may_be_function(vocabulary: Vocabulary, lenient: bool, name: str) -> bool:
    """Of a name that only the answer has. It may instead be a known function, as in C(5, 2) or u(t)."""
    if name == "sigma":
        return True
    has_functions = any(isinstance(symbol, Function) for symbol in vocabulary.symbols)
    is_anonymous = re.fullmatch("[a-rtv-z]", name) or (has_functions and parse_name(name).is_letter)
    return vocabulary.undeclared_are_real and not lenient and bool(is_anonymous)


def _in_another_dialect(setting: Setting) -> Term | None:
    """The answer with `[a, b]` or `ones(n)` taken in the other way, if that gives it the key's shape."""
    turned = replace(setting, lists_are_rows=not setting.lists_are_rows)
    for other in (turned, replace(setting, ones_are_square=True)):
        with suppress(InputError):
            if (term := only_reading(other).terms[0]).shape == setting.like:
                return term
    return None


def _with_angles(tokens: list[Token]) -> list[Token]:
    """An answer compares nothing, so `<x, y>` is an inner product."""
    angles = {"<": ("open", "⟨"), ">": ("close", "⟩")}
    order = "".join(token.text for token in tokens if token.text in angles)
    if order.replace("<>", "") or any(token.text in ("if", "cases", "dcases") for token in tokens):
        return tokens
    return [Token(*angles[t.text], t.at, t.gap) if t.text in angles else t for t in tokens]


def _bare(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    for _ in range(limits.NESTING):
        signs = (index for index, token in top_level(tokens) if token.text in ("=", ":=", ":"))
        if not tokens:
            break
        if tokens[-1].text in (".", ",", ";"):
            tokens = tokens[:-1]
        elif tokens[0].text == "{" and closing(tokens, 0) == len(tokens) - 1 and not _has_over(tokens):
            tokens = tokens[1:-1]
        elif (sign := next(signs, None)) is not None and _is_label(tokens[:sign], vocabulary):
            tokens = tokens[sign + 1 :]
        else:
            break
    return tokens


def _has_over(tokens: list[Token]) -> bool:
    return any(token.text == r"\over" for token in tokens)


def _is_equation(tokens: list[Token], vocabulary: Vocabulary) -> bool:
    """`x^2 =`, `log(x) =` and `|x| =` are still to be solved for an x that the question does not give."""
    texts = [token.text for token in tokens if token.text not in ("(", ")", "{", "}")]
    match texts:
        case [name, "^", power] if power.isdigit() and power != "0" and name not in ("sigma", "s"):
            pass
        case ["|", name, "|"] | [r"\sqrt" | "√", name]:
            pass
        case [function, name] if function in FUNCTION_NAMES and not measures_matrices(function):
            pass
        case _:
            return False
    is_numbered = texts[1] == "^" and any(token.text == "(" for token in tokens)  # as x^{(2)} is
    return name[0].islower() and not is_numbered and not vocabulary.find(name)


def _is_label(tokens: list[Token], vocabulary: Vocabulary) -> bool:
    if len(tokens) == 1 and len(word := tokens[0].text) == 2 and not vocabulary.find(word):
        matrix, vector = map(vocabulary.find, word)
        if matrix and vector and not matrix.shape.is_column:  # Ax = b is an equation
            return False

    if _is_equation(tokens, vocabulary):
        return False

    def code(index: int, token: Token) -> str:
        if (
            token.text in ("Delta", "delta")
            and tokens[index + 1 :]
            and tokens[index + 1].kind in ("word", "letter")
        ):
            return "Δ"
        kinds = {"word": "w", "letter": "w", "function": "F", "number": "9"}
        return kinds.get(token.kind) or _CODES.get(token.text, token.text.strip("&"))

    return not tokens or bool(_LABEL.fullmatch("".join(code(*pair) for pair in enumerate(tokens))))
