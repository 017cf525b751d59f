"""Terms as a teacher would write them on the blackboard, in plain amsmath and amssymb."""

import re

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
_BUILT_IN = ("sin", "cos", "tan", "log", "exp", "det")
_TALL = re.compile(r"\\frac|\\begin|\\left")
_ENDS_IN_BARE_ARGUMENT = re.compile(r"\\(sin|cos|tan|log|det)(\^\{\d+\})? [^ ()]+$")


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
    return word if len(word) == 1 else r"\mathrm{" + word.replace("_", ",") + "}"


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    return rf"\left{left} {text} \right{right}" if _TALL.search(text) else _beside(left, text) + right


def _beside(left: str, right: str) -> str:
    return f"{left} {right}" if left[-1].isalpha() else left + right


def _within(term: Term, least: Binding, may_be_negative: bool = False) -> str:
    printed = _print(term)
    is_bare = printed.binding >= least and (may_be_negative or not printed.is_negative)
    return printed.text if is_bare else _fenced(printed.text)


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
            return Printed("-" + _within(first, Binding.PRODUCT), Binding.PRODUCT)
        case "mul":
            return _product(first, last)
        case "div":
            return _quotient(first, last)
        case "pow":
            return _power(first, last)
        case "transpose":
            inside = _print(first)  # 1^\top would be a row of ones
            return inside if re.fullmatch("[0-9.]+", inside.text) else _raised(first, r"\top")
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
        case "grad":
            return Printed(
                rf"\nabla_{{{_print(last).text}}} {_fenced(_print(first).text)}", Binding.LOOSE_PRODUCT
            )
        case _ if operation in _INFIX:
            is_chain = isinstance(first, Apply) and first.operation == operation in ("hadamard", "kron")
            left = _print(first).text if is_chain else _within(first, Binding.FRACTION)
            return Printed(
                f"{left} {_INFIX[operation]} {_within(last, Binding.FRACTION)}", Binding.LOOSE_PRODUCT
            )
    return _function(operation, first)


def _function(name: str, argument: Term, exponent: str = "") -> Printed:
    head = ("\\" + name if name in _BUILT_IN else rf"\operatorname{{{name}}}") + exponent
    inside = _print(argument).text
    is_letter = isinstance(argument, Symbol | Named | Number) and re.fullmatch(r"[\\\w]+", inside)
    if name in _BUILT_IN and name != "exp" and is_letter:
        return Printed(f"{head} {inside}", Binding.PRODUCT)
    if name == "det" and isinstance(argument, Block):
        return Printed(f"{head} {inside}", Binding.LOOSE_PRODUCT)
    return Printed(head + _fenced(inside), Binding.POWER if exponent else Binding.ATOM)


def _norm(operation: str, argument: Term) -> Printed:
    is_matrix = ONE not in argument.shape
    orders = {"norm": ("", "_F"), "norm1": ("_1", "_{1,1}"), "norminf": (r"_\infty", r"_{\max}")}
    inside = _print(argument).text
    text = rf"\left\| {inside} \right\|" if "|" in inside else _fenced(inside, r"\|", r"\|")
    return Printed(text + orders[operation][is_matrix])


def _product(left: Term, right: Term) -> Printed:
    before = _within(left, Binding.PRODUCT, may_be_negative=True)
    # A real such as x'y keeps its brackets among matrices, where they show how to read the product.
    if _is_inner_product(left) and not right.shape.is_scalar:
        before = _fenced(_print(left).text)
    after = _fenced(_print(right).text) if _is_inner_product(right) and not _is_plain_real(left) else None
    after = after or _within(right, Binding.PRODUCT)
    if re.match(r"[0-9.]|\\mathbf\{0", after) or (
        before[-1].isdigit() and re.match(r"\\frac\{\d+\}\{\d+\}", after)
    ):
        return Printed(rf"{before} \cdot {after}", Binding.PRODUCT)
    if _ENDS_IN_BARE_ARGUMENT.search(before) and not re.match(r"\\(sin|cos|tan|log|det)", after):
        return Printed(rf"{before} \, {after}", Binding.PRODUCT)
    return Printed(f"{before} {after}", Binding.PRODUCT)


def _is_inner_product(term: Term) -> bool:
    is_product = isinstance(term, Apply) and term.operation == "mul"
    return is_product and term.shape.is_scalar and not term.parts[1].shape.is_scalar


def _is_plain_real(term: Term) -> bool:
    return term.shape.is_scalar and not _is_inner_product(term)


def _quotient(top: Term, bottom: Term) -> Printed:
    above, below = _print(top), _print(bottom).text
    if isinstance(top, Block) or (r"\begin" in above.text and not top.shape.is_scalar):
        return Printed(rf"\frac{{1}}{{{below}}} {_within(top, Binding.PRODUCT)}", Binding.PRODUCT)
    if above.is_negative and above.binding >= Binding.PRODUCT:
        return Printed(rf"-\frac{{{above.text[1:]}}}{{{below}}}", Binding.PRODUCT)
    return Printed(rf"\frac{{{above.text}}}{{{below}}}", Binding.FRACTION)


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
