"""Markdown and notebooks, spelled as the LaTeX that holds the same mathematics, headings and comments."""

import json
import re
from json.scanner import py_make_scanner  # pyright: ignore[reportAttributeAccessIssue]
from typing import Any

from markdown_it import MarkdownIt

from ...algebra.errors import InputError, Place
from .documents import Assembly, Document, SavedFile
from .latex import shown
from .traced import Traced

# A line with one = on it is more often part of a formula than the rule under a heading.
_BLOCKS = MarkdownIt().disable(["lheading", "inline"])
_INLINE = re.compile(
    r"""(?P<comment><!--.*?-->)|\$`(?P<quoted>[^`]*)`\$|(?P<code>(?P<ticks>`+)[^`\n]+(?P=ticks))
    |(?P<mathematics>\$\$.*?\$\$|\$(?:\\.|[^$\\\n])+\$(?![\d$])|\\begin\{(?P<name>[a-z]+\*?)\}.*?\\end\{(?P=name)\}
        |\\\[.*?\\\])
    |\\.|(?P<plain>%|\$(?=\d))""",
    re.VERBOSE | re.DOTALL,
)
_IN_JSON = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)


def from_markdown(text: str, name: str) -> Document:
    assembly = Assembly()
    assembly.add(_as_latex(Traced(text, range(len(text)))), SavedFile(name, text))
    return assembly.document()


def _as_latex(source: Traced) -> Traced:
    lines = [source.cut(*match.span()) for match in re.finditer(r".*\n|.+", source.text)]

    def put(index: int, text: str) -> None:
        lines[index] = Traced.at(text + "\n", lines[index].origins[0])

    for block in _BLOCKS.parse(source.text):
        first, stop = block.map or (0, 0)
        if block.type == "fence" and block.info.strip("{} ") == "math":
            put(first, "$$")
            put(stop - 1, "$$")
        elif block.type == "fence" or (block.type == "code_block" and not re.search(r"[$\\]", block.content)):
            for index in range(first, stop):
                put(index, "")
        elif block.type == "heading_open":
            lines[first] = Traced.join([Traced.at(r"\section{}", lines[first].origins[0]), lines[first]])
        elif block.type == "blockquote_open" and lines[first - 1].text.strip() != "$$":
            for index in range(first, stop):
                lines[index] = lines[index]._replace(text=re.sub(r"^( *)>", r"\1 ", lines[index].text))
    joined = Traced.join(lines)
    return joined._replace(text=shown(_INLINE.sub(_respelled, joined.text)))


def _respelled(match: re.Match[str]) -> str:
    """Of the same length."""
    text = match[0]
    if match["comment"]:
        return "%   " + text[4:-3].replace("\n", " ") + "\n  "
    if match["quoted"] is not None:
        return text.replace("`", " ")
    if match["mathematics"]:
        return text.replace(r"\_", " _")
    return " " * len(text) if match["code"] or match["plain"] else text


class _String(str):
    """A string of a JSON file, and where it was spelled."""

    span: tuple[int, int]


def _string(text: str, start: int, strict: bool) -> tuple[str, int]:
    value, end = json.decoder.scanstring(text, start, strict)  # pyright: ignore[reportAttributeAccessIssue]
    string = _String(value)
    string.span = start, end - 1
    return string, end


def from_notebook(text: str, name: str) -> Document:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _string
    decoder.scan_once = py_make_scanner(decoder)
    assembly, file = Assembly(), SavedFile(name, text)
    try:
        for cell in decoder.decode(text)["cells"]:
            if cell["cell_type"] == "markdown":
                strings = [cell["source"]] if isinstance(cell["source"], str) else cell["source"]
                source = Traced.join(_traced(string, text) for string in strings)
                if source.text:
                    assembly.add(
                        Traced.join([_as_latex(source), Traced.at("\n\n", source.origins[-1])]), file
                    )
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is no notebook: {error.msg}", Place(name, error.lineno, error.colno)
        ) from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise InputError("this is no notebook of format 4, with a list of cells", Place(name)) from None
    return assembly.document()


def _traced(string: _String, text: str) -> Traced:
    origins = [match.start() for match in _IN_JSON.finditer(text, *string.span)]
    return Traced(string.replace("\r", " "), origins)
