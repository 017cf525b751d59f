"""Writes constants, matrices that are given by their entries or blocks, and factorisations."""

from ...algebra.sizes import ONE, SCALAR
from ...algebra.symbols import Factor
from ...algebra.terms import Block, Constant
from .libraries import LIKE, Library, NoCode
from .snippets import Snippet, python_name, python_size


def constant(term: Constant) -> Snippet:
    sizes = [python_size(size) for size in term.shape if size != ONE]
    axes = sizes[0] if len(sizes) == 1 else f"({', '.join(sizes)})"
    forms = {
        "pi": "xp.pi",
        "imaginary": "1j",
        "I": f"xp.eye({python_size(term.shape.rows)}{LIKE})",
        "ones": f"xp.ones({axes}{LIKE})",
        "zero": f"xp.zeros({axes}{LIKE})",
    }
    if term.name not in forms:
        raise NoCode(f"no code can be written for {term}")
    return Snippet(forms[term.name], term.shape)


def block(term: Block, rows: list[list[Snippet]], library: Library) -> Snippet:
    if not any(each.axes for row in rows for each in row) and not (term.symbols and library.needs_arrays):
        listed = [", ".join(each.text for each in row) for row in rows]
        text = ", ".join(listed if ONE in term.shape else (f"[{row}]" for row in listed))
        return library.call("array", term.shape, Snippet(f"[{text}]", term.shape))

    def grid(part: Snippet) -> str:
        if not part.axes:
            return library.call("array", SCALAR, part).text + ".reshape(1, 1)"
        return (
            part.text if part.axes == 2 else part.then("[:, None]" if part.shape.is_column else "[None]").text
        )

    def joined(stack: str, texts: list[str]) -> str:
        return texts[0] if len(texts) == 1 else f"xp.{stack}([{', '.join(texts)}])"

    whole = Snippet(joined("vstack", [joined("hstack", [*map(grid, row)]) for row in rows]), term.shape)
    return whole if whole.axes == 2 else whole.then(".ravel()")


def factorisation(factor: Factor, source: Snippet, library: Library) -> list[str]:
    """The lines that give all the factors their names, in the notation's conventions."""
    names = [*map(python_name, factor.names)]
    together, option = ", ".join(names), ", full_matrices=False" * (factor.kind == "svd")
    lines = [f"{together} = xp.linalg.{factor.kind}({source.text}{option})"]
    if factor.kind == "eigh":
        lines.append(
            f"{together} = {', '.join(map(library.forms['reversed'].format, names))}  # largest first"
        )
    if factor.kind == "svd":
        lines.append(f"{names[2]} = {names[2]}{'.conj()' * factor.source.is_complex}.T")
    return lines
