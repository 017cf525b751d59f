"""Tells the comments that speak to us, such as `% let` and `% skip`, from commented-out prose."""

import re

from ...algebra.theories import QUALIFIERS

DIRECTIVE = r"%+[ \t]*(?i:(?P<keyword>let|given|claim|skip))(?=[ \t:]|$):?"

_PROSE = re.compile(r"(?<![\\\w])(?:that|the|we|us|this|these|then|is|are|be|it|of|any|some|have)\b(?![(_])")
_DECLARATION = re.compile(r"[^:$]+:(?:=|\s*(?P<kind>[A-Za-z]+))[^$]*$")
_RELATION = re.compile(r"[=<>≤≥≠]|\\(?:[lgn]e|succ|prec)|~|\bindependent$")
_PROPERTY = re.compile(r"(?P<term>[^$]*?[^$\s])\s+is\s+(?P<qualifier>[a-z]+)$")


def is_directive(keyword: str, text: str) -> bool:
    """A sentence has a capital or a comma at its ends, its formulas in `$`, or small words among them."""
    text = text.strip()
    if keyword.lower() == "skip":
        return not text
    if keyword == "given" and (said := _PROPERTY.match(text)) and said["qualifier"] in QUALIFIERS:
        return not _PROSE.search(said["term"])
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
