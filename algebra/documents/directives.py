"""Tells the comments that speak to us, `% let`, `% given` and `% claim`, from commented-out prose."""

import re

DIRECTIVE = r"%+[ \t]*(?i:(?P<keyword>let|given|claim))(?=[ \t:]):?"

_PROSE = re.compile(r"(?<![\\\w])(?:that|the|we|us|this|these|then|is|are|be|it|of|any|some|have)\b(?![(_])")
_DECLARATION = re.compile(r"[^:$]+:(?:=|\s*(?P<kind>[A-Za-z]+))[^$]*$")
_RELATION = re.compile(r"[=<>≤≥≠]|\\[lgn]e")


def is_directive(keyword: str, text: str) -> bool:
    """A sentence has a capital or a comma at its ends, its formulas in `$`, or small words among them."""
    text = text.strip()
    if _PROSE.search(text.partition(":")[0] if keyword.lower() == "let" else text) or not text:
        return False
    if keyword.lower() == "let":
        return bool(_DECLARATION.match(text))
    if keyword.lower() == "claim":
        return not re.search(r"[$=,]|\.$", text)
    marks = keyword.istitle() + ("$" in text) + text.endswith(",")
    return bool(_RELATION.search(text)) and marks < 2 and not re.search(r"\$[^$]*\$\s*[^\s.]", text)


def may_be_prose(keyword: str, text: str) -> bool:
    """A hypothesis with just one mark of a sentence. To take it either way could give a wrong verdict."""
    return keyword.istitle() or "$" in text or text.rstrip().endswith(",")
