"""From the reader's syntax tree to an expression."""

import re
from functools import lru_cache, reduce

from ...algebra.errors import Unreadable
from ...algebra.reading import tree
from ...algebra.reading.parsing import parse
from ...algebra.reading.parsing.lexer import Lexer
from ...algebra.reading.source import Source
from .expressions import ONE, Expression, Letter, name, numeral

_CALLS = {
    **{
        each: each
        for each in ("sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "tanh", "exp", "log")
    },
    **{each: each for each in ("arcsin", "arccos", "arctan", "det", "tr", "rank", "diag", "vec", "sqrt")},
    "ln": "log",
    "Tr": "tr",
    "trace": "tr",
    "Trace": "tr",
    "abs": "bars",
    "sigmoid": "sigmoid",
    "softmax": "softmax",
}
KNOWN_FUNCTIONS = frozenset(_CALLS)
_SIGNS = {"·": "dot", "*": "star", "×": "times", "⊙": "hadamard", "∘": "hadamard", "⊗": "kron", "∧": "cross"}
_WORD = re.compile(r"Q\d+Q")
_UNCLEAR = "it is not clear how far a function or a division reaches"


def parsed(text: str, words: list[Expression]) -> Expression:
    """`Q0Q`, `Q1Q` and so on in the text stand for the words."""
    return _Converter(words).convert(_tree(text))


@lru_cache(maxsize=4096)
def _tree(text: str) -> tree.Node:
    source = Source.of(text)._replace(is_tex=True)
    return parse(Lexer(source), lambda word: "real" if _WORD.fullmatch(word) else "").tree


def product(factors: list[Expression]) -> Expression:
    return Expression("product", tuple(factors)) if factors[1:] else factors[0]


class _Converter:
    def __init__(self, words: list[Expression]) -> None:
        self._words = words

    def _of(self, head: str, *nodes: tree.Node, label: object = None) -> Expression:
        return Expression(head, tuple(map(self.convert, nodes)), label)

    def convert(self, node: tree.Node) -> Expression:
        match node:
            case tree.Numeral(text=text):
                return numeral(text)
            case tree.Name(text=text) if _WORD.fullmatch(text):
                return self._words[int(text[1:-1])]
            case tree.Sized(name="zero"):
                return numeral("0")
            case tree.Sum(terms=(first, *others)):
                terms = (("add" if each.sign == "+" else "sub", self.convert(each.node)) for each in others)
                return reduce(lambda a, b: Expression(b[0], (a, b[1])), terms, self.convert(first.node))
            case tree.Product():
                return self._product(node)
            case tree.Applied(node=inner) | tree.Group(bracket="(" | "{" | "[", entries=(inner,)):
                return self.convert(inner)
            case tree.Negation(node=inner):
                return self._of("neg", inner)
            case tree.Mark(base=base, sign="⊤"):
                return self._of("transpose", base)
            case tree.Mark(base=base, sign="-⊤"):
                return _inverse_transpose(self.convert(base))
            case tree.Superscript(base=base, sign="^", script=script):
                return _power(self.convert(base), self.convert(script))
            case tree.Quotient(top=top, bottom=bottom):
                return self._of("div", top, bottom)
            case tree.Call(name="norm", arguments=(inner,), order=order):
                return self._of("norm", inner, label=order or "fro")
            case tree.Call(name=function, arguments=(inner,)) if function in _CALLS:
                return self._of(_CALLS[function], inner)
            case tree.Group(bracket="|", entries=entries):
                return self._of("bars", *entries)
            case tree.Group(bracket="⟨", entries=(left, right)):
                return self._of("inner", left, right)
            case tree.Group(bracket="(" | "[", entries=entries):
                return self._of("list", *entries)
            case tree.Matrix(rows=rows) if len(set(map(len, rows))) == 1:
                return self._of("matrix", *(entry for row in rows for entry in row), label=len(rows[0]))
            case tree.Either(options=options):
                return self._either(options)
            case tree.Doubtful(node=inner, cause=cause):
                return self._of("doubt", inner, label=cause)
        what = getattr(node, "name", None) or getattr(node, "sign", None) or "a part of this"
        raise Unreadable(f"{what} is read only where its names are declared")

    def _either(self, options: tuple[tree.Option, ...]) -> Expression:
        """`\\sin \\omega t` takes all the letters, and `\\det A \\, B` does not."""
        found = [self.convert(option.node) for option in options]
        calls = {part.head for part in found[0].walk()}
        is_greedy = not calls.isdisjoint(("sin", "cos", "tan", "tr")) and not found[-1].has("div")
        return Expression("doubt", (found[-1 if is_greedy else 0],), _UNCLEAR)

    def _product(self, node: tree.Product) -> Expression:
        """Factors side by side bind more tightly than those with a sign between."""
        runs: list[tuple[str, list[Expression]]] = []
        for _, sign, factor in node.factors:
            if not runs or sign != tree.BESIDE:
                runs.append((sign, []))
            runs[-1][1].append(self.convert(factor))
        found = _signed(runs[0][1])
        for sign, factors in runs[1:]:
            if sign == "/":
                is_clear = not factors[1:] or (
                    found.head == factors[0].head == "number" and factors[1].letters
                )
                found = product([Expression("div", (found, factors[0])), *factors[1:]])
                found = found if is_clear else Expression("doubt", (found,), _UNCLEAR)
            elif sign in _SIGNS:
                found = Expression(_SIGNS[sign], (found, _signed(factors)))
            else:
                raise Unreadable(f"{sign} is read only where its names are declared")
        return found


def _signed(factors: list[Expression]) -> Expression:
    """The minus of `-ab` is that of the whole product."""
    if factors[1:] and factors[0].head == "neg":
        return Expression("neg", (product([*factors[0].parts, *factors[1:]]),))
    return product(factors)


def _inverse_transpose(base: Expression) -> Expression:
    return Expression("transpose", (Expression("pow", (base, Expression("neg", (ONE,)))),))


def _power(base: Expression, exponent: Expression) -> Expression:
    if base == name(Letter("e")):
        return Expression("exp", (exponent,))
    if exponent == Expression("neg", (name(Letter("T")),)):
        return _inverse_transpose(base)
    found = Expression("pow", (base, exponent))
    if base.head == "name" and exponent.letters:
        return Expression("doubt", (found,), "a superscript could be a power or an index")
    return found
