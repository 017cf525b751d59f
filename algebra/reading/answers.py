"""A typed answer: a formula, perhaps in a box, after a label such as `p =`, or before a full stop."""

import re
from contextlib import suppress

from ..errors import InputError
from ..sizes import Shape
from ..terms import Term
from .cursor import Vocabulary
from .lexer import Lexer, closing, top_level
from .readings import prepare, read_formula
from .source import Source, Token

# A label is matched as a string of its tokens, in which w is a word or a letter and 9 is a number.
_SCRIPT = r"(?:_(?:[w9]|\{[^{}]*\})|\^(?:[w*⋆⊤′]|-9|\{(?:[w*⋆⊤′]|-9|\([w9]\))\})|['*])"
_NAME = rf"(?:∇{_SCRIPT}?)?Δ?(?:a?w|a?\{{a?w{_SCRIPT}?\}}){_SCRIPT}*(?:\([^=]*\))?"
_LABEL = re.compile(rf"{_NAME}|[|‖]+{_NAME}[|‖]+|f\{{[∂w]+\}}\{{[∂w]+\}}|[∂w]+/[∂w]+")
_CODES = {r"\hat": "a", r"\tilde": "a", r"\bar": "a", r"\dot": "a", r"\frac": "f"}


def read_answer(source: Source, vocabulary: Vocabulary, key_shape: Shape | None, lenient: bool) -> Term:
    lexer = Lexer(source)
    tokens = _bare(lexer.tokens)
    if lenient and any(token.text == "," for _, token in top_level(tokens)):
        tokens = [Token("open", "(", 0), *tokens, Token("close", ")", len(source.text))]
    for _, token in top_level(tokens):
        if token.text == "=":
            raise source.unreadable("an answer is one expression, perhaps after a name and =", token.at)
    formula = prepare(lexer, tokens, vocabulary)._replace(is_answer=True, is_lenient=lenient)
    if any(token.text == ";" for token in tokens):
        formula = formula._replace(lists_are_rows=True)
    if lenient:  # [3, -2]^T is meant as a column
        with suppress(InputError):
            if (term := read_formula(formula, key_shape).terms[0]).shape == key_shape:
                return term
        with suppress(InputError):
            if (
                term := read_formula(formula._replace(lists_are_rows=True), key_shape).terms[0]
            ).shape == key_shape:
                return term
    return read_formula(formula, key_shape).terms[0]


def _bare(tokens: list[Token]) -> list[Token]:
    while tokens:
        signs = (index for index, token in top_level(tokens) if token.text in ("=", ":=", ":"))
        if tokens[-1].text in (".", ",", ";"):
            tokens = tokens[:-1]
        elif tokens[0].text == "{" and closing(tokens, 0) == len(tokens) - 1 and not _has_over(tokens):
            tokens = tokens[1:-1]
        elif (sign := next(signs, None)) is not None and _is_label(tokens[:sign]):
            tokens = tokens[sign + 1 :]
        else:
            break
    return tokens


def _has_over(tokens: list[Token]) -> bool:
    return any(token.text == r"\over" for token in tokens)


def _is_label(tokens: list[Token]) -> bool:
    def code(index: int, token: Token) -> str:
        if (
            token.text in ("Delta", "delta")
            and tokens[index + 1 :]
            and tokens[index + 1].kind in ("word", "letter")
        ):
            return "Δ"
        kinds = {"word": "w", "letter": "w", "function": "w", "number": "9"}
        return kinds.get(token.kind) or _CODES.get(token.text, token.text.strip("&"))

    return not tokens or bool(_LABEL.fullmatch("".join(code(*pair) for pair in enumerate(tokens))))
