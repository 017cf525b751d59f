"""What follows `^`: an exponent, or a mark such as T."""

from typing import TYPE_CHECKING

from ..terms import Number, Term
from . import atoms, functions
from .source import TIGHT, Token

if TYPE_CHECKING:
    from .parser import Parser


def raised(p: "Parser", base: Term) -> Term:
    """The base with the superscript that follows it."""
    token = p.next()
    is_e = base == atoms.E
    if not is_e and (marked := _marked(p, token, base)):
        return marked
    with p.nested():
        exponent = _exponent(p, token, of_constant=is_e or isinstance(base, Number))
    if is_e:
        return p.apply(token, "exp", exponent)
    is_entrywise = not base.shape.is_square or (p.formula.is_numpy and p.formula.has_sum)  # np.sum(A**2)
    if token.text == ".^" or (token.text == "**" and is_entrywise):
        return p.make(token, functions.entrywise_power, p.build, base, exponent)
    if token.text == "**" and not base.shape.is_scalar and p.formula.has_matmul:
        cause = f"beside @, ** could be the matrix power ({base})^{exponent} or ({base}).^{exponent}"
        raise p.unreadable(cause, token)
    return p.apply(token, "pow", base, exponent)


def _accept(p: "Parser", *texts: str) -> bool:
    return p.accept(*texts) or p.accept("{", *texts, "}") or p.accept("(", *texts, ")")


def _marked(p: "Parser", token: Token, base: Term) -> Term | None:
    """The base under a superscript that is no exponent, as in `A^T`, `A^-T` and `A^H`."""
    if p.token.kind == "number":
        return None
    for mark in ("T", "⊤", "′", "'", "H", "t"):
        if mark.isalpha() and _is_exponent(p, mark, base):
            continue
        operation = "adjoint" if mark == "H" else "transpose"
        if _accept(p, mark):
            return _row(p, token, base) if isinstance(base, Number) else p.apply(token, operation, base)
        if _accept(p, "-", mark):
            return p.apply(token, operation, p.make(token, p.build.inverse, base))
    if _accept(p, "⊙"):
        return p.make(token, functions.radians, p.build, base)
    if _accept(p, "*"):
        if (base.shape.is_scalar or p.formula.is_entrywise) and p.formula.vocabulary.is_complex:
            return p.apply(token, "conj", base)
        raise p.unreadable(f"this star could mean conj({base}) or ({base})^H", token)
    is_dagger = not p.formula.vocabulary.is_complex and _accept(p, "†")
    if is_dagger or (not base.shape.is_scalar and _accept(p, "+")):
        return p.make(token, functions.pseudo_inverse, p.build, base, p.formula.key)
    return None


def _is_exponent(p: "Parser", letter: str, base: Term) -> bool:
    """In `(1 + r)^T`, T is a real if it is declared so, or if there is nothing to transpose."""
    known = p.formula.vocabulary.find(letter)
    is_real = known is not None and known.shape.is_scalar
    if letter == "t":
        is_raised = "t" in (p.token.text, p.peek().text) and is_real and base.shape.is_square
        return base.shape.is_scalar or (is_raised and (not p.formula.is_answer or p.otherwise(p.token)))
    return base.shape.is_scalar and (is_real or not p.formula.has_matrices)


def _row(p: "Parser", token: Token, entry: Number) -> Term:
    """`0^T` is a row of zeros, and `1^T` a row of ones."""
    if entry.value not in (0, 1):
        raise p.unreadable(f"cannot transpose the number {entry}: for a vector of ones, write ones(n)", token)
    return p.apply(token, "transpose", atoms.unsized(p, "ones")) if entry.value else entry


def _exponent(p: "Parser", token: Token, of_constant: bool) -> Term:
    sign = p.next() if p.token.text in ("+", "-") else None
    is_bare = p.token.kind in ("name", "number")
    term = p.atom()
    if is_bare and p.token.text in ("^", "**") and p.peek().text not in ("T", "⊤", "H", "{"):
        term = raised(p, term)
    if is_bare and token.text == "^" and not p.formula.is_tex and p.token.gap == TIGHT:
        # x^2(x + 1) and e^2x do not show where the exponent ends.
        is_open = p.token.text in ("(", "[") or (of_constant and p.token.kind == "name")
        if is_open and p.otherwise(token):
            term = p.apply(token, "mul", term, p.power())
    return p.apply(sign, "neg", term) if sign and sign.text == "-" else term
