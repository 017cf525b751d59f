"""What a number or a name stands for."""

import re
from fractions import Fraction
from typing import TYPE_CHECKING

from ..names import parse_name
from ..sizes import ONE, Shape
from ..terms import Constant, Dimension, Number, Symbol, Term, apply, identity, number
from . import functions, limits, sums
from .lexer import closing
from .source import TIGHT, Token

if TYPE_CHECKING:
    from .parser import Parser

IMAGINARY = Constant("imaginary")
PI = Constant("pi")
E = apply("exp", number(1))


def numeral(p: "Parser") -> Term:
    token = p.next()
    digits, _, tens = token.text.lower().partition("e")
    if len(token.text) > limits.DIGITS or abs(int(tens or 0)) > limits.DIGITS:
        raise p.placed(limits.TooLarge(f"a number may have at most {limits.DIGITS:,} digits"), token)
    if tens[:1] in ("+", "-") and "e" in token.text and _key_has_e(p):
        raise p.unreadable(f"this could be {digits}*10^{tens} or {digits}*e {tens[0]} {tens[1:]}", token)
    value = Number(Fraction(token.text), None if token.text.isdigit() else token.text)
    if digits == "0" and p.token.text == "_":
        return sized(p, "zero")
    unit = p.token
    if unit.text in ("i", "j") and unit.gap == TIGHT and not p.formula.vocabulary.find(unit.text):
        p.next()
        return IMAGINARY if value.value == 1 else p.apply(token, "mul", value, IMAGINARY)
    return value


def _key_has_e(p: "Parser") -> bool:
    key = p.formula.key
    return key is not None and any(part in (E, p.formula.vocabulary.find("e")) for part in key.walk())


def unsized(p: "Parser", name: str) -> Term:
    size = p.build.unknown()
    return identity(size) if name == "I" else Constant(name, Shape(size, ONE))


def sized(p: "Parser", name: str) -> Term:
    """A constant whose size follows as a subscript, as in `I_n` or `0_{m×n}`, or is left to its place."""
    token = p.token
    if not p.accept("_"):
        return unsized(p, name)
    with p.reading_sizes():
        if p.accept("{"):
            end = closing(p.tokens, p.index - 1)
            sizes = [p.enclosed()]
            while p.index < end and (p.accept("×") or p.accept(",")):
                sizes.append(p.enclosed())
            p.expect("}")
        else:
            sizes = [p.argument()]
    return p.make(token, functions.constant, name, *sizes)


def name(p: "Parser") -> Term:
    token = p.next()
    text, vocabulary = token.text, p.formula.vocabulary
    if p.in_sizes and (vocabulary.is_size(text) or not vocabulary.find(text)):
        return _size(p, token)
    if p.index_name and (entry := sums.entry(p, text)):
        return entry
    if text == "I" and _size_follows(p):
        p.next()
        with p.reading_sizes():
            size = p.enclosed()
        p.expect(")")
        return p.make(token, functions.constant, "I", size)
    if text in ("I", "ℱ") and p.token.text == "_":
        return sized(p, "I" if text == "I" else "dft")
    if known := vocabulary.find(text) or p.new_names.get(text):
        _refuse_index(p, token, known)
        return known
    if text in ("I", "Id") and not _is_intensity(p):
        if p.token.gap == TIGHT and p.token.text == "d" and isinstance(vocabulary.find("d"), Dimension):
            p.next()  # Id, split by the size d
        return sized(p, "I")
    if re.fullmatch("I[1-9]", text) and p.formula.is_answer:
        return functions.constant("I", number(int(text[1])))
    if text in ("pi", "Pi") and (text == "pi" or not p.formula.is_tex):
        return PI
    if text == "e":
        return E
    if text == "ⅈ" or (text in ("i", "j") and vocabulary.is_complex):
        return IMAGINARY
    return (
        (p.formula.is_answer and vocabulary.find_loosely(text)) or _entry(p, token) or _undeclared(p, token)
    )


def _is_intensity(p: "Parser") -> bool:
    """In `(1 - t)*I + t*J`, with no matrix in sight, `I` is a real like any other undeclared name."""
    if not p.formula.vocabulary.undeclared_are_real or p.formula.has_matrices:
        return False
    if p.like is not None:
        return p.like.is_scalar
    return any(token.kind == "name" and token.text != "I" for token in p.tokens)


def _size(p: "Parser", token: Token) -> Term:
    if not p.formula.vocabulary.is_size(token.text):
        if p.formula.is_answer or not token.text.isascii():
            raise p.unreadable(f"{token.text} is not one of the sizes here", token)
        p.new_names[token.text] = Dimension(token.text)
    return Dimension(token.text)


def _size_follows(p: "Parser") -> bool:
    """Tells `I(n)` from the product `I(x - c)`."""
    if p.token.text != "(" or p.token.gap != TIGHT:
        return False
    inside, vocabulary = p.tokens[p.index + 1 : closing(p.tokens, p.index)], p.formula.vocabulary
    return bool(inside) and all(
        token.text.isdigit()
        or token.text in ("+", "*")
        or (token.kind == "name" and token.text != "I" and _may_be_size(p, token.text))
        for token in inside
        if not vocabulary.is_size(token.text)
    )


def _may_be_size(p: "Parser", text: str) -> bool:
    return not p.formula.is_answer and not p.formula.vocabulary.find(text)


def _refuse_index(p: "Parser", token: Token, known: Term) -> None:
    """`x[0]` and `A(1, 2)` are not products."""
    opening, index = p.token, p.peek()
    is_index = opening.text in ("(", "[") and opening.gap == TIGHT and index.text.isdigit()
    if is_index and p.peek(2).kind == "close" and not known.shape.is_scalar:
        written = f"{token.text}{opening.text}{index.text}{p.peek(2).text}"
        raise p.unreadable(f"{written} could be an entry of {token.text} or {index.text}*{token.text}", token)


def _entry(p: "Parser", token: Token) -> Term | None:
    """Where only the vector x is declared, `x_2` is its second entry, and `xhat` is no real."""
    stem, subscript, *marks = parse_name(token.text)
    whole = p.formula.vocabulary.find(stem)
    if whole is None or whole.shape.is_scalar or not p.formula.is_answer:
        return None
    length = whole.shape.rows.fixed if whole.shape.is_column else None
    if length is None or any(marks) or not subscript.isdigit() or not 1 <= int(subscript) <= length:
        raise p.unreadable(f"{token.text} is not declared, and {stem} is {whole.shape}", token)
    selector: list[list[Term]] = [[number(place == int(subscript)) for place in range(1, length + 1)]]
    return p.apply(token, "mul", p.build.block(selector), whole)


def _undeclared(p: "Parser", token: Token) -> Term:
    text = token.text
    is_letter = parse_name(text).is_letter
    if p.token.text == "(" and p.token.gap == TIGHT and not is_letter and len(text) > 2:
        raise p.unreadable(f"{text} is not a function of the notation", token)
    if not p.formula.vocabulary.undeclared_are_real or not text.isascii():
        raise p.unreadable(f"{text} is not declared: say what it is, as in `let {text}: matrix(m, n)`", token)
    strangers = [letter for letter in text if not p.formula.vocabulary.find(letter)]
    if p.formula.is_answer and not is_letter and (len(strangers) > 1 or "T" in strangers):
        raise p.unreadable(f"{text} is not a name in this question, nor a product of names", token)
    same_name = (term for other, term in p.new_names.items() if parse_name(other) == parse_name(text))
    return p.new_names.setdefault(text, next(same_name, Symbol(text)))
