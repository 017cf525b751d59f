"""Atoms that start with a number, a name, a function or a command such as `\\frac`."""

from .. import tree
from ..functions import FOREIGN, measures_matrices
from ..source import THIN_SPACE, TIGHT, Token
from ..tree import Call, Derivative, Name, Node, Numeral, Proviso, Sized
from .grammar import Parser, side_by_side
from .lexer import closing

_COEFFICIENTS = ("pi", "omega", "n", "k")  # \cos\omega t is cos(ωt)
_WANTED_RESULTS = {"lstsq": "0", "slogdet": "1"}  # NumPy's functions that return several


def _number(p: Parser) -> Node:
    token = p.next()
    node, after = Numeral(token.at, token.text), p.token
    if token.text == "0" and after.text == "_":
        return _sized(p, token, "zero")
    if after.text in ("i", "j") and after.gap == TIGHT and not p.is_known(after.text):
        unit = Name(p.next().at, "ⅈ")
        return unit if token.text == "1" else side_by_side([node, unit])
    return node


def _name(p: Parser) -> Node:
    token = p.next()
    if token.text in ("I", "ℱ") and p.token.text == "_":
        return _sized(p, token, "I" if token.text == "I" else "dft")
    if token.text == "I" and p.token.gap == TIGHT:
        if p.token.text == "(":
            inside = p.tokens[p.index + 1 : closing(p.tokens, p.index)]
            names = tuple(each.text for each in inside if each.kind == "name")
            if inside and all(each.text.isdigit() or each.text in ("+", "*", *names) for each in inside):
                is_product = bool(names) and p.otherwise(token)  # I(x + y), and not I(m + n)
                p.provided(Proviso("size", names, not is_product))
                if not is_product:
                    return Sized(token.at, "I", p.arguments()[0])
        elif p.token.text == "d" and p.is_known("d") and not p.is_known("I"):  # Id, split at a size d
            is_product = p.otherwise(token)
            p.provided(Proviso("size", ("d",), not is_product))
            if not is_product:
                p.next()
                return _sized(p, token, "I")
    return Name(token.at, token.text, token.font)


def _sized(p: Parser, token: Token, name: str) -> Node:
    """A constant whose size may follow as a subscript, as in `I_n` or `0_{m×n}`."""
    if not p.accept("_"):
        return Sized(token.at, name, ())
    if not p.accept("{"):
        return Sized(token.at, name, (p.atom(),))
    sizes = [p.enclosed(until="×")]
    while p.accept("×") or p.accept(","):
        sizes.append(p.enclosed(until="×"))
    p.expect("}")
    return Sized(token.at, name, tuple(sizes))


def _function(p: Parser) -> Node:
    token = p.next()
    name, order = token.text, None
    if name in FOREIGN:
        raise p.unreadable(f"{name} is not a function of the notation", token)
    if name == "ones" and (p.token.text != "(" or p.source.text[token.at] != "o"):
        return _sized(p, token, "ones")
    base = (p.atom(),) if name == "log" and p.accept("_") else ()
    exponent = p.atom() if p.accept("^") else None
    if exponent is not None and not isinstance(tree.without_braces(exponent), Numeral):
        cause = f"this could be a power of {name}, its inverse or a derivative: write {name}(x)^k for a power"
        raise p.unreadable(cause, token)
    if name == "sqrt" and p.token.kind != "open":
        arguments = (_under_root(p, token),)
    elif p.token.text == "(":
        arguments, order = p.arguments(is_norm=name == "norm")
    else:
        arguments = (p.atom() if p.token.text in ("[", "{") else _bare_argument(p, token),)
    if (wanted := _WANTED_RESULTS.get(name)) and not p.accept("[", wanted, "]"):
        raise p.unreadable(f"{name} returns several results: write {name}(...)[{wanted}]", token)
    call = Call(token.at, name, (*arguments, *base), order)
    return call if exponent is None else tree.Superscript(token.at, call, "^", exponent)


def _bare_argument(p: Parser, function: Token) -> Node:
    """The argument in `\\sin 2t`. It ends at a sign, a bracket, a matrix, a function or a typeset space."""
    first = p.token
    factors = [p.signed()]
    takes_matrices = measures_matrices(function.text)
    while p.token.kind == "name" and p.token.text != "I" and p.token.gap < THIN_SPACE and p.starts_factor():
        is_joined = p.token.gap == TIGHT and len(first.text) == len(p.token.text) == 1
        is_sure = is_joined or first.kind == "number" or first.text in _COEFFICIENTS
        goes_on = (is_sure and takes_matrices) or p.otherwise(function)
        if not takes_matrices and (goes_on or is_sure):
            p.provided(Proviso("real", (p.token.text,), goes_on))
        if not goes_on:
            break
        factors.append(p.power())
    is_open = first.kind == "number" and p.token.text in ("(", "√", r"\sqrt") and p.token.gap < THIN_SPACE
    if is_open and p.starts_factor() and p.otherwise(function):
        factors.append(p.power())
    if p.token.text == "/" and p.peek().kind != "function" and p.otherwise(function):  # sin t/2
        return tree.Quotient(p.next().at, side_by_side(factors), p.power())
    return side_by_side(factors)


def _under_root(p: Parser, token: Token) -> Node:
    """What follows `√`, which has no bar to show how far it reaches."""
    is_bracketed = p.token.kind == "open"
    factors = [p.atom()]
    if not is_bracketed:
        if p.token.text == "^" and p.otherwise(token):
            factors = [p.raised(factors[0])]
        while p.token.kind == "name" and p.token.gap == TIGHT and p.otherwise(token):
            factors.append(p.power())
    return side_by_side(factors)


def _root(p: Parser) -> Node:
    token = p.next()
    if token.text == "√":
        return Call(token.at, "sqrt", (_under_root(p, token),))
    degree = (p.atom(),) if p.token.text == "[" else ()
    return Call(token.at, "nthroot" if degree else "sqrt", (p.atom(), *degree))


def _fraction(p: Parser) -> Node:
    """`\\frac`, which is a derivative in `\\frac{\\partial f}{\\partial x}` and `\\frac{d}{dx} f`."""
    token = p.next()
    if p.accept("{", "∂"):
        function = None if p.token.text == "}" else p.enclosed()
        p.expect("}", "{", "∂")
        variable = p.atom()
        p.expect("}")
        return Derivative(token.at, "∂", function or _operand(p), variable)
    below = closing(p.tokens, p.index) + 1 if p.token.text == "{" and p.is_differential(p.index + 1) else 0
    if not (below and p.tokens[below].text == "{" and p.is_differential(below + 1)):
        return tree.Quotient(token.at, p.atom(), p.atom())
    inside = p.tokens[below + 1 : closing(p.tokens, below)]
    name = "".join(each.text for each in inside)[1:]
    if p.peek().text == "d" and below == p.index + 3 and p.is_known(name):
        p.go_to(below + len(inside) + 2)
        return Derivative(token.at, "d", _operand(p), Name(inside[-1].at, name))
    quotient = tree.Quotient(token.at, p.atom(), p.atom())
    return p.leibniz(token, quotient) if name[:1].isalpha() else quotient


def _nabla(p: Parser) -> Node:
    token = p.next()
    if not p.accept("_"):
        raise p.unreadable("say what the gradient is taken with respect to, as in ∇_x f", token)
    variable = p.atom()
    return Derivative(token.at, "∇", _operand(p), variable)


def _operand(p: Parser) -> Node:
    """What a derivative applies to: a bracket, or else the whole product that follows."""
    if p.token.text in ("(", "["):
        start, bracket = p.index, p.power()
        if not (p.starts_factor() or p.token.text in ("*", "@", "·")) or not p.otherwise(p.tokens[start]):
            return bracket
        p.go_to(start)
    return p.product()


def _summation(p: Parser) -> Node:
    token = p.next()
    p.expect("_")
    is_braced = p.accept("{")
    index = p.next()
    if not index.text.isalpha():
        raise p.unreadable(r"a sum needs an index, as in \sum_{i=1}^n", token)
    first = p.enclosed() if is_braced and p.accept("=") else None
    p.expect(*"}" * is_braced)
    last = p.atom() if p.accept("^") else None
    return tree.Binder(token.at, token.text, index.text, first, last, p.product())


ATOMS = {
    "number": _number,
    "name": _name,
    "function": _function,
    "√": _root,
    r"\sqrt": _root,
    r"\frac": _fraction,
    "∇": _nabla,
    "∑": _summation,
    r"\binom": lambda p: tree.Binomial(p.next().at, p.atom(), p.atom()),
    r"\bar": lambda p: tree.Bar(p.next().at, p.atom()),
    r"\norm": lambda p: Call(p.next().at, "norm", (p.atom(),)),
    r"\abs": lambda p: Call(p.next().at, "abs", (p.atom(),)),
}
