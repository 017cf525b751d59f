"""A typed answer: a formula, perhaps in a box, after a label such as `p =`, or before a full stop."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..errors import InputError, ShapeError
from ..names import parse_name
from ..sizes import Shape
from ..symbols import Function
from ..terms import Block, Term
from . import habits, limits
from .elaboration.setting import Setting, Vocabulary
from .forms import with_real_roots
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


class Label(NamedTuple):
    """What stands before the = of an answer, where that means something in the question."""

    term: Term
    is_name: bool  # as `p` is, and `M'`, which may be a new M. `|alpha|` and `A^{-1}` are worked out.


def read_answer(source: Source, vocabulary: Vocabulary, key: Term | Shape | None, lenient: bool) -> Term:
    """Commas are decimal points only where no other reading has the key's shape."""
    shape = key.shape if isinstance(key, Term) else key

    def read(text: str, lenient: bool = lenient) -> Term:
        if isinstance(key, Term) and key.is_complex:
            text = re.sub(r"(?:\\?sqrt|√) ?[({] ?[-−] ?(\d+) ?[)}]", r"(ⅈ*√(\1))", text)
        plain = source._replace(text=habits.in_notation(text, vocabulary, shape, lenient))
        return with_real_roots(_read_formula(plain, vocabulary, key, lenient), numbers_only=True)

    def with_points() -> Term | None:
        if shape and (pointed := habits.with_decimal_points(source.text, shape)):
            with suppress(InputError):
                return term if (term := read(pointed, lenient=True)).shape == shape else None
        return None

    if shape and (parts := habits.split_aside(source.text)):
        with suppress(InputError):
            head, aside = (read_answer(source._replace(text=it), vocabulary, key, lenient) for it in parts)
            if _says_again(head, aside):
                return head
    try:
        term = read(source.text)
    except InputError:
        if term := with_points():
            return term
        raise
    return term if term.shape == shape else with_points() or term


def read_labels(source: Source, vocabulary: Vocabulary, shape: Shape | None) -> list[Label]:
    """Those that `read_answer` drops, if the question gives their names. `f(x)` and `∇f` are new names."""
    labels: list[Label] = []
    with suppress(InputError):
        lexer = Lexer(source._replace(text=habits.in_notation(source.text, vocabulary, shape, lenient=True)))
        for tokens in _bare(lexer.tokens, vocabulary)[1]:
            spelled = "".join(token.text for token in tokens)
            is_call = any(token.kind == "function" or token.text in FUNCTION_NAMES for token in tokens[:-1])
            is_worked = is_call or bool(re.search(r"[|‖]|\^\{?(?:-?[1-9]|-?[T⊤H†])", spelled))
            lexer.tokens = [token for token in tokens if token.text != "&"]
            with suppress(InputError):
                reading = only_reading(Setting(parse_under(vocabulary, lexer), vocabulary, is_answer=True))
                if not reading.new_names and (is_worked or not re.search("[(∇∂/]", spelled)):
                    labels.append(Label(reading.terms[0], not is_worked))
    return labels


def _says_again(head: Term, aside: Term) -> bool:
    """Whether two numbers agree, but for rounding."""
    from ..evaluation import Imprecise, Undefined, evaluate

    if head.symbols or aside.symbols or not (head.shape.is_scalar and aside.shape.is_scalar):
        return False
    with suppress(Undefined, Imprecise):
        first, second = (evaluate(each, {}).to_list() for each in (head, aside))
        return abs(first - second) <= min(0.005, abs(first) / 50)
    return False


def _read_formula(source: Source, vocabulary: Vocabulary, key: Term | Shape | None, lenient: bool) -> Term:
    keys, key_shape = ((key,), key.shape) if isinstance(key, Term) else ((), key)
    lexer = Lexer(source)
    if (dots := re.search(r"\.\s*\.", source.text)) and not re.search(r"\bfor\b|=\s*1\s*\.\.", source.text):
        raise source.unreadable(
            "only exact values can be compared, so write a fraction for the dots", dots.start()
        )
    tokens = _with_angles(_bare(lexer.tokens, vocabulary)[0])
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


def _bare(tokens: list[Token], vocabulary: Vocabulary) -> tuple[list[Token], list[list[Token]]]:
    """The formula, and the labels before it."""
    labels = []
    for _ in range(limits.NESTING):
        signs = (index for index, token in top_level(tokens) if token.text in ("=", ":=", ":"))
        if not tokens:
            break
        if tokens[-1].text in (".", ",", ";"):
            tokens = tokens[:-1]
        elif tokens[0].text == "{" and closing(tokens, 0) == len(tokens) - 1 and not _has_over(tokens):
            tokens = tokens[1:-1]
        elif (sign := next(signs, None)) is not None and _is_label(tokens[:sign], vocabulary):
            labels.append(tokens[:sign])
            tokens = tokens[sign + 1 :]
        else:
            break
    return tokens, labels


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
