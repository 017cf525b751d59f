"""Terms as a teacher would write them on the blackboard, in plain amsmath and amssymb."""

import re
from functools import reduce

from ..names import GREEK_NAMES, parse_name
from ..sizes import ONE, Shape, Size
from ..terms import Apply, Block, Constant, Dimension, Named, Number, Symbol, Term
from .layout import Binding, Printed, summands, with_sizes

_INFIX = {
    "hadamard": r"\odot",
    "hdiv": r"\oslash",
    "kron": r"\otimes",
    "cross": r"\times",
    "conv": r"\circledast",
}
_BUILT_IN = ("sin", "cos", "tan", "arctan", "log", "exp", "det")
_TALL = re.compile(r"\\frac|\\begin|\\left")
_STARTS_WITH_FUNCTION = re.compile(r"\\(sin|cos|tan|arctan|log|det)")


def to_latex(term: Term, shape_is_known: bool = False) -> str:
    """The term as LaTeX. If the reader knows its shape, a bare `I` or `0` needs no subscript."""
    return _print(with_sizes(term, shape_is_known)).text


def summands_to_latex(term: Term, shape_is_known: bool = False) -> list[str]:
    """The term in pieces between which a line may break. All but the first start with + or -."""
    return _summands(with_sizes(term, shape_is_known))


def name_to_latex(spelling: str, bold: bool = False) -> str:
    name = parse_name(spelling)
    text = _letters(name.stem)
    if bold and name.is_letter:
        text = rf"\mathbf{{{text}}}" if len(name.stem) == 1 else rf"\boldsymbol{{{text}}}"
    if name.accent:
        text = rf"\{name.accent}{{{text}}}"
    if name.change:
        text = rf"\{name.change} {text}"
    if name.subscript:
        is_indices = len(name.subscript) <= 2 or name.subscript.isdigit()
        subscript = (
            name.subscript if is_indices and name.subscript not in GREEK_NAMES else _letters(name.subscript)
        )
        text += f"_{subscript}" if len(subscript) == 1 else f"_{{{subscript}}}"
    return text + {"star": "^{*}", "prime": r"^{\prime}", "": ""}[name.mark]


def size_to_latex(size: Size) -> str:
    return str(size).replace("*", " ")


def _letters(word: str) -> str:
    if word in GREEK_NAMES or word == "ell":
        return "\\" + word
    return word if len(word) == 1 else rf"\mathrm{{{word}}}"


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left} {text} \right{right}" if _TALL.search(text) else _beside(left, text) + right


def _beside(left: str, right: str) -> str:
    return f"{left} {right}" if left[-1].isalpha() else left + right


def _within(term: Term, least: Binding) -> str:
    return _bound(_print(term), least)


def _bound(printed: Printed, least: Binding) -> str:
    return printed.text if printed.binding >= least and not printed.is_negative else _fenced(printed.text)


def _print(term: Term) -> Printed:
    match term:
        case Number():
            return _number(term)
        case Symbol(name) | Dimension(name) | Named(name):
            return Printed(name_to_latex(name, bold=term.shape.is_column and not term.shape.is_scalar))
        case Constant():
            return Printed(_constant(term))
        case Block(rows):
            lines = [" & ".join(_print(entry).text for entry in row) for row in rows]
            return Printed(r"\begin{bmatrix} " + r" \\ ".join(lines) + r" \end{bmatrix}")
    assert isinstance(term, Apply)
    return _operation(term)


def _number(term: Number) -> Printed:
    value, sign = abs(term.value), "-" * (term.value < 0)
    if term.digits:
        digits, _, tens = term.digits.lower().partition("e")
        if tens:
            power = f"10^{{{int(tens)}}}"
            return Printed(power if digits == "1" else rf"{digits} \cdot {power}", Binding.PRODUCT)
        return Printed(digits, Binding.PRODUCT if sign else Binding.ATOM)
    if value.denominator == 1:
        return Printed(f"{sign}{value}", Binding.PRODUCT if sign else Binding.ATOM)
    return Printed(rf"{sign}\frac{{{value.numerator}}}{{{value.denominator}}}", Binding.FRACTION)


def _constant(term: Constant) -> str:
    if term.name in ("pi", "imaginary"):
        return r"\pi" if term.name == "pi" else r"\mathrm{i}"
    text = {"I": "I", "zero": r"\mathbf{0}", "ones": r"\mathbf{1}", "dft": r"\mathcal{F}"}[term.name]
    if not term.sized and term.name in ("I", "zero"):
        return text
    has_one_size = term.name in ("I", "dft") or term.shape.is_column
    return (
        text + "_{" + (size_to_latex(term.shape.rows) if has_one_size else shape_to_latex(term.shape)) + "}"
    )


def shape_to_latex(shape: Shape) -> str:
    sizes = (f"({size_to_latex(size)})" if len(size.monomials) > 1 else size_to_latex(size) for size in shape)
    return r" \times ".join(sizes)


def _summands(term: Term) -> list[str]:
    (_, head), *tail = summands(term)
    return [_print(head).text, *(f"{sign} {_within(part, Binding.LOOSE_PRODUCT)}" for sign, part in tail)]


def _operation(term: Apply) -> Printed:
    operation, first, last = term.operation, term.arguments[0], term.arguments[-1]
    match operation:
        case "add" | "sub":
            return Printed(" ".join(_summands(term)), Binding.SUM)
        case "neg":
            inside = _print(first)
            return Printed("-" + _bound(inside, Binding.PRODUCT), Binding.PRODUCT, inside.is_open)
        case "mul":
            return _product(term)
        case "div":
            return _quotient(first, last)
        case "pow":
            return _power(first, last)
        case "transpose":
            return _print(first) if _is_numeral(first) else _raised(first, r"\top")
        case "adjoint" if not first.shape.is_scalar:
            return _raised(first, r"\mathsf{H}")
        case "conj":
            return Printed(rf"\overline{{{_print(first).text}}}")
        case "sqrt":
            return Printed(rf"\sqrt{{{_print(first).text}}}", Binding.POWER)
        case "abs":
            inside = _print(first).text
            return Printed(rf"\left| {inside} \right|" if "|" in inside else _fenced(inside, "|", "|"))
        case "norm" | "norm1" | "norminf":
            return _norm(operation, first)
        case "grad" if last.shape.is_scalar:
            below = rf"\partial {_print(last).text}"
            if isinstance(first, Named | Symbol):
                return Printed(rf"\frac{{\partial {_print(first).text}}}{{{below}}}", Binding.FRACTION)
            operand = _within(first, Binding.POWER)
            return Printed(rf"\frac{{\partial}}{{{below}}} {operand}", Binding.LOOSE_PRODUCT)
        case "grad":
            return Printed(
                rf"\nabla_{{{_print(last).text}}} {_within(first, Binding.POWER)}", Binding.LOOSE_PRODUCT
            )
        case _ if operation in _INFIX:
            is_chain = isinstance(first, Apply) and first.operation == operation in ("hadamard", "kron")
            left = _print(first).text if is_chain else _within(first, Binding.FRACTION)
            return Printed(
                f"{left} {_INFIX[operation]} {_within(last, Binding.FRACTION)}", Binding.LOOSE_PRODUCT
            )
    return _function(operation, first)


def _is_numeral(term: Term) -> bool:
    """Its transpose is not printed, since a transposed 1 is read as a row of ones."""
    is_transpose = isinstance(term, Apply) and term.operation == "transpose"
    return _is_numeral(term.parts[0]) if is_transpose else isinstance(term, Number)


def _function(name: str, argument: Term, exponent: str = "") -> Printed:
    head = ("\\" + name if name in _BUILT_IN else rf"\operatorname{{{name}}}") + exponent
    inside = _print(argument).text
    is_letter = isinstance(argument, Symbol | Named | Number) and re.fullmatch(r"[\\\w]+", inside)
    is_log_det = name == "log" and isinstance(argument, Apply) and argument.operation == "det"
    if (name in _BUILT_IN and name != "exp" and is_letter) or is_log_det:
        return Printed(f"{head} {inside}", Binding.PRODUCT, is_open=True)
    if name == "det" and isinstance(argument, Block):
        return Printed(f"{head} {inside}", Binding.LOOSE_PRODUCT)
    return Printed(head + _fenced(inside), Binding.POWER if exponent else Binding.ATOM)


def _norm(operation: str, argument: Term) -> Printed:
    is_matrix = ONE not in argument.shape
    orders = {"norm": ("", "_F"), "norm1": ("_1", "_{1,1}"), "norminf": (r"_\infty", r"_{\max}")}
    inside = _print(argument).text
    text = rf"\left\| {inside} \right\|" if "|" in inside else _fenced(inside, r"\|", r"\|")
    return Printed(text + orders[operation][is_matrix])


def _product(term: Term) -> Printed:
    """Among other factors, a real such as x'y is bracketed, as is a product that was written so."""
    factors, prefixes = [], []
    while _is_product(term):
        prefixes.insert(0, term)
        factors.insert(0, term.parts[1])
        term = term.parts[0]
    factors.insert(0, term)
    prefixes.insert(0, term)
    pieces: list[Printed] = []
    start = 0  # of the pieces since the product so far was last a real
    for index, (factor, prefix) in enumerate(zip(factors, prefixes, strict=True)):
        others = factors[:index] + factors[index + 1 :]
        stands_alone = index == len(others) and all(o.shape.is_scalar and not _is_product(o) for o in others)
        printed = _print(factor)
        is_grouped = _is_product(factor) and not all(part.shape.is_scalar for part in factor.parts)
        if (
            printed.binding < Binding.PRODUCT
            or (index and printed.is_negative)
            or (is_grouped and not stands_alone)
        ):
            printed = Printed(_fenced(printed.text))
        pieces.append(printed)
        if prefix.shape.is_scalar:
            if not factor.shape.is_scalar and index < len(others):
                pieces[start:] = [Printed(_fenced(reduce(_juxtapose, pieces[start:]).text))]
            start = len(pieces)
    return reduce(_juxtapose, pieces)._replace(binding=Binding.PRODUCT)


def _is_product(term: Term) -> bool:
    return isinstance(term, Apply) and term.operation == "mul"


def _juxtapose(left: Printed, right: Printed) -> Printed:
    gap = " "
    is_mixed_number = left.text[-1].isdigit() and re.match(r"\\frac\{\d+\}\{\d+\}", right.text)
    is_ones_after_digit = left.text[-1].isdigit() and right.text.startswith(r"\mathbf{1}")
    if is_mixed_number or is_ones_after_digit or re.match(r"[0-9.]|\\mathbf\{0", right.text):
        gap = r" \cdot "
    elif right.text.startswith(r"\Delta ") or (left.is_open and not _STARTS_WITH_FUNCTION.match(right.text)):
        gap = r" \, "
    return Printed(left.text + gap + right.text, Binding.PRODUCT, right.is_open)


def _quotient(top: Term, bottom: Term) -> Printed:
    above, below = _print(top), _print(bottom).text
    sign = "-" if above.is_negative and above.binding >= Binding.PRODUCT else ""
    above = above._replace(text=above.text.removeprefix(sign))
    has_matrices = any(not part.shape.is_scalar for part in top.walk())
    is_scaled = has_matrices and not bottom.parts and not above.text[0].isdigit()  # as in ½ x'Ax
    if is_scaled or (r"\begin" in above.text and not top.shape.is_scalar):
        factor = above if above.binding >= Binding.PRODUCT else Printed(_fenced(above.text))
        return _juxtapose(Printed(rf"{sign}\frac{{1}}{{{below}}}"), factor)
    return Printed(rf"{sign}\frac{{{above.text}}}{{{below}}}", Binding.PRODUCT if sign else Binding.FRACTION)


def _power(base: Term, exponent: Term) -> Printed:
    script = _print(exponent).text
    match exponent:
        case Apply("div", (Number() as top, Number() as bottom)):
            script = f"{top}/{bottom}" if top.value.denominator == bottom.value.denominator == 1 else script
        case Number(value, None):
            script = str(value)
    if isinstance(base, Apply) and base.operation in ("sin", "cos", "tan") and script.isdigit():
        return _function(base.operation, base.arguments[0], f"^{{{script}}}")
    return _raised(base, script)


def _raised(base: Term, script: str) -> Printed:
    text = _within(base, Binding.ATOM)
    if isinstance(base, Symbol | Named) and parse_name(base.name).mark:
        text = f"({text})"
    return Printed(f"{text}^{script}" if script == r"\top" else f"{text}^{{{script}}}", Binding.POWER)
