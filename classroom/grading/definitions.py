"""What a student's files define, by their text alone: outside the sandbox, no code is parsed or run."""

import json
import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from ...checking.running.reading import source_text

_FUNCTION = re.compile(r"(?m)^(?:def|class) +(\w+)(.*(?:\n(?![\w@]).*)*)")


def defines(path: str, content: bytes, function: str) -> bool:
    return bool(re.search(rf"(?m)^[ \t]*def +{function} *\(", _text(path, content)))


def helpers_of(graded: Collection[str], files: Mapping[str, bytes]) -> dict[str, set[str]]:
    """For each graded function, the student's ungraded ones that it names, directly or through others."""
    texts = (_text(path, content) for path, content in files.items())
    words = {name: set(re.findall(r"\w+", body)) for text in texts for name, body in _FUNCTION.findall(text)}
    ungraded = words.keys() - set(graded)
    helpers: dict[str, set[str]] = {function: set() for function in graded}
    for function, reached in helpers.items():
        waiting = [function]
        while waiting:
            new = (words.get(waiting.pop(), set()) & ungraded) - reached
            reached |= new
            waiting += new
    return helpers


@lru_cache(maxsize=4)  # so that a file's encoding is announced once
def _text(path: str, content: bytes) -> str:
    try:
        text = source_text(content, path)
        if path.lower().endswith(".ipynb"):
            cells = json.loads(text)["cells"]
            text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    except (ValueError, TypeError, KeyError, RecursionError):
        return ""  # the loader will say what is amiss
    return "\n".join(text.splitlines())
