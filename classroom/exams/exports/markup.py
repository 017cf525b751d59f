"""What the two formats share: building XML, and HTML that needs no stylesheet of ours."""

import re
from base64 import b64decode
from collections.abc import Mapping
from hashlib import sha256
from xml.etree.ElementTree import Element, indent, tostring

from ....reports.html import to_html

# What our stylesheet does on our own pages. Spaces are characters, since a platform may strip styles too.
_UNSTYLED = (
    (r'(?<=</span>)\s*(?=<span class="(?:formula|conclusion)")', " &emsp;&emsp; "),
    (r'(?=<span class="(?:reason|aside)")', " &emsp; "),
    (r'<span class="standing [^>]*>[^<]*</span>', ""),
    (r'<span class="(?:reason|aside)"', '<span style="font-size: 0.85em"'),
    (r'<div class="formulas answer"', '<div style="margin: 1em 0; padding: 0.5em; border: 1px solid"'),
    (r'<div class="(?:formulas|start|step)"', '<div style="margin: 0.6em 0 0.6em 1em"'),
    (r'(<t[dh] style=")', r"\1padding: 0.2em 0.7em; "),
    (r"<img ", '<img style="max-width: 100%" '),
    (r' class="[^"]*"(?=[^<>]*>)', ""),  # the platform's own styles may have the same names
)


def quiz_html(latex: str, figures: Mapping[str, bytes] = {}) -> str:
    html = to_html(latex, figures, mathjax=True)
    for pattern, replacement in _UNSTYLED:
        html = re.sub(pattern, replacement, html)
    return html


def formula_html(latex: str) -> str:
    return quiz_html(f"${latex}$").removeprefix("<p>").removesuffix("</p>")


def tag(label: str, /, *content: Element | str | float, **attributes: str) -> Element:
    """An element with children, or with text. ElementTree does all the escaping."""
    element = Element(label, attributes)
    for part in content:
        if isinstance(part, Element):
            element.append(part)
        else:
            element.text = (
                re.sub(r"[\x00-\x08\x0b-\x1f]", "", part) if isinstance(part, str) else f"{part:.7g}"
            )
    return element


def xml_bytes(root: Element) -> bytes:
    indent(root, " ")
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"


def lift_figures(html: str, folder: str) -> tuple[str, dict[str, bytes]]:
    """The HTML with each inlined figure made a link into `folder`, and those files by name."""
    files: dict[str, bytes] = {}

    def lifted(found: re.Match[str]) -> str:
        content = b64decode(found[1])
        files[name := f"{sha256(content).hexdigest()[:12]}.svg"] = content
        return f'src="{folder}/{name}"'

    return re.sub(r'src="data:image/svg\+xml;base64,([^"]*)"', lifted, html), files
