"""Shows a verdict in a notebook, with its arrays as typeset matrices."""

import re
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..proof.verdicts import as_code
from .verdicts import Verdict, listed

MOST_TYPESET = 12  # along any axis


def to_markdown(verdict: Verdict) -> str:
    paragraphs = [f"**{verdict.verdict}** {as_code(verdict.contract)}"]
    for finding in verdict.findings:
        paragraphs.append(" ".join(map(_prose, finding.sentences)))
        for heading, values in finding.calls:
            paragraphs += [heading, *_equations(values)]
        paragraphs += _equations(finding.results)
    if not verdict.findings:
        paragraphs.append(_verbatim(verdict.details) if verdict.stopped else verdict.details)
    if verdict.test:
        paragraphs += ["A test to paste:", _verbatim(verdict.test)]
    return "\n\n".join(paragraphs)


def _prose(sentence: str) -> str:
    """An exception's message must not be read as Markdown or as mathematics."""
    return as_code(sentence) if re.search(r"[\\`*_$<\[&~\n]", sentence) else sentence


def _verbatim(text: str) -> str:
    return textwrap.indent(text, "    ")


def _equations(values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _equations({f"{name} {key}": part for key, part in value.items()})
        elif isinstance(value, list | tuple):
            yield from _equations({f"{name} {index}": part for index, part in enumerate(value[:8])})
        elif _is_small(value):
            dtype = f" ({value.dtype})" if isinstance(value, np.ndarray) and value.dtype != float else ""
            yield rf"{as_code(name)} $\displaystyle = {_latex(np.asarray(value))}${dtype}"
        else:
            yield _verbatim("\n".join(listed({name: value}, "")))


def _is_small(value: Any) -> bool:
    is_numeric = isinstance(value, np.ndarray | np.number | int | float | complex)
    return is_numeric and np.ndim(value) <= 3 and max(np.shape(value), default=0) <= MOST_TYPESET


def _latex(array: np.ndarray) -> str:
    if array.ndim == 0:
        number = f"{array.item():.12g}".replace("nan", r"\mathrm{NaN}").replace("inf", r"\infty ")
        return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", number)
    if array.ndim == 3:
        return r",\ ".join(map(_latex, array))
    rows = (" & ".join(map(_latex, np.atleast_1d(row))) for row in array)
    return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
