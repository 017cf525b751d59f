"""Relations, declarations and whole claims, as text and as LaTeX."""

from collections.abc import Callable, Iterable

from ..claims import Claim, Relation
from ..terms import Named, Symbol, Term
from ..theories import QUALIFIERS
from .latex import shape_to_latex, size_to_latex, to_latex
from .layout import shows_shape
from .text import to_text

SIGNS = {"=": "=", "!=": r"\neq", "<=": r"\leq", "<": "<", ">=": r"\geq", ">": ">"}


def _sides(relation: Relation, spell: Callable[[Term, bool], str]) -> tuple[str, str]:
    return spell(relation.left, shows_shape(relation.right)), spell(relation.right, True)


def relation_to_text(relation: Relation) -> str:
    return f" {relation.sign} ".join(_sides(relation, to_text))


def relation_to_latex(relation: Relation) -> str:
    return f" {SIGNS[relation.sign]} ".join(_sides(relation, to_latex))


def declaration_to_text(symbol: Symbol) -> str:
    rows, columns = symbol.shape
    kinds = [QUALIFIERS[qualifier].kinds for qualifier in symbol.qualifiers]
    kind = f"matrix({rows}, {columns})"
    if symbol.shape.is_column and all("vector" in each for each in kinds):
        kind = f"vector({rows})"
    if symbol.shape.is_scalar and all("real" in each for each in kinds):
        kind = "real"
    return " ".join([f"{symbol.name}:", kind, *sorted(symbol.qualifiers)])


def declaration_to_latex(symbol: Symbol) -> str:
    """Such as `A \\in \\mathbb{R}^{n \\times n} \\text{ invertible}`."""
    name, shape = to_latex(symbol), symbol.shape
    if symbol.qualifiers == {"positive"}:
        return f"{name} > 0"
    space = r"\mathbb{C}" if "complex" in symbol.qualifiers else r"\mathbb{R}"
    if not shape.is_scalar:
        space += f"^{{{size_to_latex(shape.rows) if shape.is_column else shape_to_latex(shape)}}}"
    records = (QUALIFIERS[qualifier] for qualifier in sorted(symbol.qualifiers - {"complex"}))
    said = ", ".join((shape.is_square and each.square_words) or each.words or each.name for each in records)
    return rf"{name} \in {space}" + (rf" \text{{ {said}}}" if said else "")


def _definitions(claim: Claim) -> list[Named]:
    """The names that a claim uses, each after those that its body uses."""
    ordered: dict[Named, None] = {}

    def visit(terms: Iterable[Term]) -> None:
        for named in (part for term in terms for part in term.walk() if isinstance(part, Named)):
            if named not in ordered:
                visit([named.body])
                ordered[named] = None

    visit(side for relation in (*claim.givens, *claim.steps) for side in (relation.left, relation.right))
    return list(ordered)


def claim_to_text(claim: Claim) -> str:
    """A whole claim, which `prove` reads again."""
    lines = [f"claim {claim.name}"]
    lines += [f"let {declaration_to_text(symbol)}" for symbol in claim.symbols]
    lines += [f"let {named.name} := {to_text(named.body)}" for named in _definitions(claim)]
    lines += [f"given {relation_to_text(given)}" for given in claim.givens]
    for before, step in zip((None, *claim.steps), claim.steps, strict=False):
        if before is not None and before.right == step.left:
            lines[-1] += f" {step.sign} {to_text(step.right, True)}"
        else:
            lines.append(f"show {relation_to_text(step)}")
    return "\n".join(lines)


def claim_to_latex(claim: Claim) -> str:
    premises = [
        ("for", [declaration_to_latex(symbol) for symbol in claim.symbols]),
        ("with", [f"{to_latex(named)} := {to_latex(named.body)}" for named in _definitions(claim)]),
        ("given", [relation_to_latex(given) for given in claim.givens]),
    ]
    lines = [relation_to_latex(step) for step in claim.steps]
    lines += [rf"\text{{{word} }} " + r",\ ".join(items) for word, items in premises if items]
    return r"\begin{gathered} " + r" \\ ".join(lines) + r" \end{gathered}"
