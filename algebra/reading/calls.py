"""Functions applied to their arguments, with brackets or without, and the methods of NumPy's arrays."""

from typing import TYPE_CHECKING

from ..terms import Constant, Number, Symbol, Term, number
from . import atoms, brackets, functions, superscripts
from .builder import size_as_term
from .lexer import closing
from .products import BESIDE, Factor, divide, multiply
from .source import THIN_SPACE, TIGHT, Token

if TYPE_CHECKING:
    from .parser import Parser

_COEFFICIENTS = ("pi", "omega", "n", "k")  # \cos\omega t is cos(ωt)
_OF_REALS = ("log", "log1p", "exp", "expm1", "sqrt", "cbrt", "abs", "sign", "sin", "cos", "tan", "arctan")
_METHODS = {"T": "transpose", "H": "adjoint", "I": "inv", "(:)": "vec"}
_WANTED_RESULTS = {"lstsq": "0", "slogdet": "1"}  # NumPy's functions that return several


def call(p: "Parser") -> Term:
    token = p.next()
    name = token.text
    if name not in functions.FUNCTIONS or (name in functions.ONLY_IN_ANSWERS and not p.formula.is_answer):
        raise p.unreadable(f"{name} is not a function of the notation", token)
    if name == "ones" and (p.token.text != "(" or p.formula.source.text[token.at] != "o"):
        return atoms.sized(p, "ones")
    base = p.argument() if name == "log" and p.accept("_") else None
    exponent = p.argument() if p.accept("^") else None
    if exponent is not None and not isinstance(exponent, Number):
        raise p.unreadable(f"{name}^{exponent} could be an inverse function or a power", token)
    if name == "sqrt" and p.token.kind != "open":
        return root(p, token)
    order = None
    if p.token.text == "(":
        arguments, order = _arguments(p, name)
    else:
        arguments = [p.atom() if p.token.text in ("[", "{") else _bare_argument(p, token)]
    if name in _WANTED_RESULTS and not p.accept("[", _WANTED_RESULTS[name], "]"):
        raise p.unreadable(
            f"{name} returns several results: write {name}(...)[{_WANTED_RESULTS[name]}]", token
        )
    if name == "ones" and p.formula.ones_are_square and len(arguments) == 1:
        arguments *= 2
    if name in _OF_REALS and p.formula.is_entrywise and arguments and not arguments[0].shape.is_scalar:
        raise p.unreadable(f"the notation has no {name} of each entry of {arguments[0]}", token)
    if order is not None:
        term = p.make(token, functions.norm, p.build, arguments[0], order)
    else:
        arguments += [] if base is None else [base]
        term = p.make(token, functions.call, p.build, name, arguments, p.formula.key)
    return term if exponent is None else p.apply(token, "pow", term, exponent)


def _arguments(p: "Parser", name: str) -> tuple[list[Term], str | None]:
    """The arguments in round brackets, and the order if they are a norm's."""
    p.expect("(")
    arguments: list[Term] = []
    order = None
    while not p.accept(")"):
        if arguments:
            p.expect(",")
        if arguments and name == "norm" and order is None:
            p.accept("ord", "=")
            order = p.next().text
        elif name in functions.SIZED:
            with p.reading_sizes():
                arguments.append(brackets.group(p, True) if _is_tuple(p) else p.enclosed())
        else:
            is_list = name in ("column_stack", "concatenate", "array") and _is_tuple(p)
            arguments.append(brackets.group(p, True) if is_list else p.enclosed())
    return arguments, order


def _is_tuple(p: "Parser") -> bool:
    return p.token.text == "(" and p.tokens[closing(p.tokens, p.index) + 1].text == ")"


def _bare_argument(p: "Parser", function: Token) -> Term:
    """The argument in `\\sin 2t`. It ends at a sign, a bracket, another function or a typeset space."""
    first = p.token
    factors = [Factor(BESIDE, p.signed(), first)]
    is_coefficient = first.kind == "number" or first.text in _COEFFICIENTS
    while p.token.kind == "name" and p.starts_factor() and p.token.gap < THIN_SPACE:
        following = p.formula.vocabulary.find(p.token.text)
        is_real = following is None or following.shape.is_scalar
        if p.token.text == "I" or (not is_real and function.text not in ("tr", "Tr", "det", "rank", "vec")):
            break
        is_joined = p.token.gap == TIGHT and len(first.text) == len(p.token.text) == 1
        if not (is_coefficient or is_joined or p.otherwise(function)):
            break
        factors.append(Factor(BESIDE, p.power(), p.token))
    if (
        first.kind == "number"
        and p.token.text in ("(", "√", r"\sqrt")
        and p.token.gap < THIN_SPACE
        and p.starts_factor()
        and p.otherwise(function)
    ):
        factors.append(Factor(BESIDE, p.power(), p.token))
    if p.token.text == "/" and p.peek().kind != "function" and p.otherwise(function):
        factors.append(Factor(p.next().text, p.power(), p.token))  # sin t/2
    return multiply(p, factors)


def root(p: "Parser", token: Token) -> Term:
    """`√2`, which has no bar to show how far it reaches."""
    is_bracketed = p.token.kind == "open"
    inside = p.atom()
    if not is_bracketed:
        if p.token.text == "^" and p.otherwise(token):
            inside = superscripts.raised(p, inside)
        while p.token.kind == "name" and p.token.gap == TIGHT and p.otherwise(token):
            inside = p.apply(token, "mul", inside, p.power())
    return p.apply(token, "sqrt", inside)


def tex_root(p: "Parser") -> Term:
    token = p.next()
    if p.token.text != "[":
        return p.apply(token, "sqrt", p.atom() if p.token.kind == "number" else p.argument())
    degree = p.atom()
    return p.make(token, functions.nth_root, p.build, p.argument(), degree)


def fraction(p: "Parser") -> Term:
    """`\\frac`, which is a derivative in `\\frac{\\partial f}{\\partial x}` and `\\frac{d}{dx} f`."""
    token = p.next()
    if variable := _ordinary_derivative(p):
        return p.make(token, functions.gradient, p.build, _operand(p), variable)
    if not p.accept("{", "∂"):
        return divide(p, token, p.argument(), p.argument())
    function = None if p.token.text == "}" else p.enclosed()
    for text in ("}", "{", "∂"):
        p.expect(text)
    variable = p.atom()
    p.expect("}")
    return p.make(token, functions.gradient, p.build, function or _operand(p), variable)


def binomial(p: "Parser") -> Term:
    """`\\binom` is a column of two entries, unless a real is expected."""
    token = p.next()
    top, bottom = p.argument(), p.argument()
    if p.like is not None and not p.like.is_scalar:
        return p.make(token, p.build.block, [[top], [bottom]])
    if not (isinstance(top, Number) and isinstance(bottom, Number) and bottom.value <= top.value):
        raise p.unreadable("a binomial coefficient needs two whole numbers, the larger on top", token)
    whole, *parts = (
        p.make(token, functions.factorial, x) for x in (top, bottom, number(top.value - bottom.value))
    )
    return p.apply(token, "div", whole, p.apply(token, "mul", *parts))


def _ordinary_derivative(p: "Parser") -> Term | None:
    """Steps over `{d}{dx}`, if d is no symbol, and returns x."""
    vocabulary = p.formula.vocabulary
    if [p.peek(ahead).text for ahead in range(4)] != ["{", "d", "}", "{"] or isinstance(
        vocabulary.find("d"), Symbol
    ):
        return None
    end = closing(p.tokens, p.index + 3)
    below = "".join(token.text for token in p.tokens[p.index + 4 : end])
    if variable := below.startswith("d") and vocabulary.find(below[1:]):
        p.index = end + 1
    return variable or None


def nabla(p: "Parser") -> Term:
    token = p.next()
    if not p.accept("_"):
        raise p.unreadable("say what the gradient is taken with respect to, as in ∇_x f", token)
    variable = p.argument()
    return p.make(token, functions.gradient, p.build, _operand(p), variable)


def _operand(p: "Parser") -> Term:
    """What a derivative applies to: a bracket, or else the whole product that follows."""
    if p.token.text in ("(", "["):
        start, term = p.token, p.power()
        if term.shape.is_scalar and not (p.starts_factor() and p.otherwise(start)):
            return term
        return p.product(term)
    return p.product()


def conjugate(p: "Parser") -> Term:
    token = p.next()
    inside = p.argument()
    is_complex = any(
        isinstance(part, Constant) and part.name in ("dft", "imaginary") for part in inside.walk()
    )
    if p.formula.is_answer and not (is_complex or p.formula.vocabulary.is_complex):
        raise p.unreadable(f"a bar over {inside} is not declared, and nothing here is complex", token)
    return p.apply(token, "conj", inside)


def method(p: "Parser", owner: Term) -> Term:
    token = p.next()
    if token.text in _METHODS:
        return p.make(token, functions.call, p.build, _METHODS[token.text], [owner])
    if token.text == "shape":
        for axis, size in enumerate(owner.shape):
            if p.accept("[", str(axis), "]"):
                return size_as_term(size)
        return p.make(token, functions.call, p.build, "size", [owner])
    arguments, _ = _arguments(p, "")
    return p.make(token, functions.call, p.build, token.text, [owner, *arguments])
