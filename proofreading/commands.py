"""`proofread` and `prove`: the one path from a document to its findings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..algebra.documents import plain_lines
from ..algebra.errors import InputError, Place
from ..proof import prover
from ..proof.refutation.emptiness import EmptyDomain
from ..proof.standings import Standing
from ..proof.verdicts import Verdicts
from .declared.judging import DeclaredJudge
from .declared.reading import read_declared
from .findings import Finding, Findings
from .formats import SUFFIXES, is_document
from .layout.passages import Comment, Link, Passage, passages
from .sources import Document, document_of_text, open_documents

_DISPLAY = re.compile(r"\\begin\{(?:align|equation|gather|document)|^\s*(?:\\\[|\$\$)", re.MULTILINE)


def proofread(document: Document, seconds: float = prover.SECONDS) -> Iterator[Finding]:
    """A finding for each displayed relation, in order, as soon as it is known."""
    found = passages(document.text)
    notes = read_declared(found, document.locate)
    judge, skipped = DeclaredJudge(notes, seconds), _skipped(found, document)
    for index, noted in enumerate(notes):
        finding = replace(judge.finding(index), place=document.locate(noted.passage.origin))
        if finding.standing is Standing.REFUTED and noted.passage.origin in skipped:
            finding = replace(finding, standing=Standing.UNDECIDED, counterexample=None, is_skipped=True)
        yield finding


def _skipped(found: list[Passage], document: Document) -> set[int]:
    """A `% skip` speaks of the signs on its own line, or failing that of the next line that has any."""
    signs = [each.origin for each in found if isinstance(each, Link) and not each.is_inline]
    lines = {origin: replace(document.locate(origin), column=None) for origin in signs}
    silenced = set()
    for comment in (each for each in found if isinstance(each, Comment) and each.keyword.lower() == "skip"):
        own = replace(document.locate(comment.origin), column=None)
        later = (line for origin, line in lines.items() if origin > comment.origin)
        silenced.add(own if own in lines.values() else next(later, own))
    return {origin for origin, line in lines.items() if line in silenced}


def prove(source: Any, given: Any = (), seconds: float = prover.SECONDS) -> Verdicts:
    """Judges claims, or proofreads a document.

    `source` is text, a `Claim`, a SymPy relation with its hypotheses as `given`, or the path of a folder or
    of a .claims, .tex, .md or .ipynb file. Bad input raises `InputError`, except that a relation of a
    document that cannot be read is listed as undecided.
    """
    is_path = isinstance(source, PathLike) or (isinstance(source, str) and not re.search(r"[\n\\$]", source))
    is_named = isinstance(source, str) and "\n" not in source and source.lower().endswith(SUFFIXES)
    if given not in ((), []):
        return prover.prove(source, given, seconds)
    if is_named or (is_path and 0 < len(str(source)) < 256 and is_document(Path(source))):
        documents, place = open_documents([Path(source)]), Place(str(source))
    elif isinstance(source, str) and _DISPLAY.search(source):
        documents, place = [document_of_text(plain_lines(source))], Place()
    else:
        return prover.prove(source, given, seconds)
    findings = Findings()
    for document in documents:
        if isinstance(document, InputError):
            raise document
        findings += proofread(document, seconds)
    for finding in findings:
        if isinstance(finding.error, EmptyDomain):
            raise finding.error
    if not findings:
        raise InputError("there are no displayed relations to judge", place)
    return findings
