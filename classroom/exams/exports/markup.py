"""What the two formats share: building XML, and lifting figures out of HTML."""

import re
from base64 import b64decode
from hashlib import sha256
from xml.etree.ElementTree import Element, indent, tostring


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
