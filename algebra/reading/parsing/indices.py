"""Entries and members: `A[i, :]`, `x_{k+1}` and `x^{(k)}`."""

from .. import tree
from ..source import TIGHT
from ..tree import Call, Group, Indexed, Name, Node, Numeral
from . import binders
from .grammar import Parser
from .lexer import closing

_ARITHMETIC = frozenset("+-*():,")
_ALL = (":", "·", "*")  # as in A_{i,:}


def _bracket(p: Parser, base: Node) -> Node | None:
    """A square bracket right after something, which holds whole numbers and nothing else."""
    if p.token.gap != TIGHT or isinstance(base, Numeral | tree.Quotient):
        return None
    role = p.role(base.text) if isinstance(base, Name) else None
    inside = p.tokens[p.index + 1 : closing(p.tokens, p.index)]
    is_whole = all(t.text in _ARITHMETIC or t.text.isdigit() or p.role(t.text) == "whole" for t in inside)
    is_sure = role == "family" or any(token.text == ":" for token in inside)
    if role in ("", "real", "whole") or not (is_sure or is_whole):
        return None
    return Indexed(p.next().at, base, _places(p, "]"), "[")


def _places(p: Parser, closer: str) -> tuple[Node | None, ...]:
    places: list[Node | None] = []
    while not places or p.accept(","):
        if p.token.text in _ALL:
            p.next()
            places.append(None)
        else:
            places.append(p.enclosed())
        if p.token.text == ":" or (places[-1] is None and p.token.text not in (",", closer)):
            raise p.unreadable("a part of a vector is written [x[k] for k in 2..n], and : is all of it")
    p.expect(closer)
    return tuple(places)


def _subscript(p: Parser, base: Node) -> Node:
    token = p.token
    inside = p.tokens[p.index + 2 : closing(p.tokens, p.index + 1)] if p.peek().text == "{" else []
    if isinstance(base, Group) and len(base.entries) == 1 and "=" in [each.text for each in inside[1:4:2]]:
        over, _ = binders.limits(p)  # [E]_{k=1}^n
        *rows, last = over
        if rows[1:]:
            raise p.unreadable("a matrix has two indices", token)
        body = tree.Binder(last.at, "row", last, base.entries[0]) if rows else binders.as_row(base.entries[0])
        return binders.nested("column", over[:1], body)
    p.next()
    if p.accept_script("×"):
        return Call(token.at, "skew", (base,))
    if isinstance(base, Group) and base.bracket == "[" and p.role("x") != "whole" and p.accept_script("x"):
        return Call(token.at, "skew", (base,))
    return Indexed(token.at, base, _places(p, "}") if p.accept("{") else (p.atom(),), "_")


def _superscript(p: Parser, base: Node) -> Node:
    """`x^{(k)}` is a member of a family. So it is in `x_j^{(k)}` and `x^{(k)T}`."""
    entry = base if isinstance(base, Indexed) and base.style == "_" else None
    name, token = tree.without_braces(entry.base if entry else base), p.token
    is_braced = p.peek().text == "{"
    opening = p.peek(1 + is_braced).text
    role = p.role(name.text) if isinstance(name, Name) and opening in ("(", "[") else ""
    is_sample = role == "vector" and is_braced and not entry and p.role(p.peek(3).text) == "whole"  # y^{(i)}
    if not (role == "family" or is_sample):
        return p.raised(base)
    if entry and not is_braced:
        return p.raised(base)
    p.go_to(p.index + 2 + is_braced)
    member: Node = Indexed(token.at, name, _places(p, ")" if opening == "(" else "]"), "^")
    member = entry._replace(base=member) if entry else member
    if is_braced and (p.accept("T") or p.accept("⊤") or p.accept("^", "T") or p.accept("^", "⊤")):
        member = tree.Mark(token.at, member, "⊤")
    p.expect(*"}" * is_braced)
    return member


SUFFIXES = {"[": _bracket, "_": _subscript, "^": _superscript}
