"""Terms in the notation's own spelling."""

from ..terms import Apply, Block, Constant, Dimension, Named, Number, Symbol, Term
from .layout import Binding, Printed, summands, with_sizes


def to_text(term: Term, shape_is_known: bool = False) -> str:
    """The term as one would type it. If the reader knows its shape, a bare `I` or `0` may stay bare."""
    return _print(with_sizes(term, shape_is_known)).text


def _within(term: Term, least: Binding, may_be_negative: bool = False) -> str:
    printed = _print(term)
    is_bare = printed.binding >= least and (may_be_negative or not printed.is_negative)
    return printed.text if is_bare else f"({printed.text})"


def _print(term: Term) -> Printed:
    match term:
        case Number(value, digits):
            is_atom = value >= 0 and (digits or value.denominator == 1)
            return Printed(digits or str(value), Binding.ATOM if is_atom else Binding.PRODUCT)
        case Symbol(name) | Dimension(name) | Named(name):
            return Printed(name)
        case Constant():
            return Printed(_constant(term))
        case Block(rows):
            lines = [", ".join(_print(entry).text for entry in row) for row in rows]
            is_column = len(rows) > 1 and all(len(row) == 1 and not isinstance(row[0], Block) for row in rows)
            return Printed("[" + ", ".join(line if is_column else f"[{line}]" for line in lines) + "]")
    assert isinstance(term, Apply)
    return _operation(term)


def _constant(term: Constant) -> str:
    rows, columns = term.shape
    if term.name in ("pi", "imaginary"):
        return "pi" if term.name == "pi" else "1i"
    if (not term.sized and term.name in ("I", "zero")) or "?" in str(term.shape):  # ? is not yet known
        return {"zero": "0"}.get(term.name, term.name)
    has_one_size = term.name in ("I", "dft") or term.shape.is_column
    name = "zeros" if term.name == "zero" else term.name
    return f"{name}({rows})" if has_one_size else f"{name}({rows}, {columns})"


def _operation(term: Apply) -> Printed:
    first, last = term.arguments[0], term.arguments[-1]
    match term.operation:
        case "add" | "sub":
            (_, head), *tail = summands(term)
            rest = "".join(f" {sign} {_within(part, Binding.PRODUCT)}" for sign, part in tail)
            return Printed(_print(head).text + rest, Binding.SUM)
        case "neg":
            return Printed("-" + _within(first, Binding.PRODUCT), Binding.PRODUCT)
        case "mul" | "div":
            sign = "*" if term.operation == "mul" else "/"
            left = _within(first, Binding.PRODUCT, may_be_negative=True)
            return Printed(left + sign + _within(last, Binding.POWER), Binding.PRODUCT)
        case "pow":
            exponent = _print(last).text
            if not exponent.removeprefix("-").isalnum():
                exponent = f"({exponent})"
            return Printed(f"{_within(first, Binding.ATOM)}^{exponent}", Binding.POWER)
        case "transpose":
            return Printed(_within(first, Binding.ATOM) + "'", Binding.POWER)
        case "adjoint" if not first.shape.is_scalar:
            return Printed(_within(first, Binding.ATOM) + "^H", Binding.POWER)
    return Printed(f"{term.operation}({', '.join(_print(part).text for part in term.arguments)})")
