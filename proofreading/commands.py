"""`proofread` and `prove`: the one path from a document to its findings."""

import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from ..algebra.claims import Claim
from ..algebra.documents import plain_lines
from ..algebra.errors import InputError, Place
from ..proof import prover
from ..proof.refutation.emptiness import EmptyDomain
from ..proof.standings import Standing
from ..proof.verdicts import Verdicts
from ..workers.pool import Unfinished, Workers
from .alarms import Alarms
from .deciding import Decision, decide
from .declared.judging import DeclaredJudge
from .declared.reading import Noted, read_declared
from .findings import Finding, Findings, Role
from .formats import SUFFIXES, is_document
from .layout.passages import Comment, Link, Passage, passages
from .meaning.argument import Argument
from .meaning.cases import Case, case_of, is_declared
from .sources import Document, document_of_text, open_documents

_DISPLAY = re.compile(r"\\begin\{(?:align|equation|gather|document)|^\s*(?:\\\[|\$\$)", re.MULTILINE)


def proofread(
    document: Document, seconds: float = prover.SECONDS, workers: Workers | None = None
) -> Iterator[Finding]:
    """A finding for each displayed relation, in order, as soon as it is known.

    Findings from `workers` come without their theorems, which cannot leave a process.
    """
    found = passages(document.text)
    notes, skipped = read_declared(found, document.locate), _skipped(found, document)
    judge, alarms = DeclaredJudge(notes, seconds), Alarms(document.locate)
    for index, (noted, decision) in enumerate(
        zip(notes, _decisions(found, notes, seconds, workers), strict=True)
    ):
        finding = alarms.once(noted.passage, decision or Decision(judge.finding(index)))
        place, name = document.locate(noted.passage.origin), noted.entry.name
        claim = finding.claim and replace(finding.claim, name=name)
        finding = replace(finding, name=name, place=place, written=noted.written, claim=claim)
        if finding.standing is Standing.REFUTED and noted.passage.origin in skipped:
            finding = Finding(
                name,
                Standing.UNDECIDED,
                place=place,
                written=noted.written,
                role=finding.role,
                is_skipped=True,
            )
        yield finding


def _decisions(
    found: list[Passage], notes: list[Noted], seconds: float, workers: Workers | None
) -> Iterator[Decision | None]:
    """None for a line that the comments settle. Cases are stated while workers decide earlier ones."""
    waiting: deque[Future[Any] | Decision | None] = deque()
    for case in _cases(found, notes):
        if case and workers and (case.attempts or case.mended):
            waiting.append(workers.submit(partial(_decide_apart, seconds), case))
        else:
            waiting.append(case and decide(seconds, case))
        while waiting and not (isinstance(waiting[0], Future) and not waiting[0].done()):
            yield _outcome(waiting.popleft())
    yield from map(_outcome, waiting)


def _cases(found: list[Passage], notes: list[Noted]) -> Iterator[Case | None]:
    argument, lines = None, {}
    for noted in notes:
        if (isinstance(noted.entry, Claim) and noted.declared) or not isinstance(noted.passage, Link):
            yield None
            continue
        if argument is None:
            argument = Argument(found)
            lines = {id(line.link): line for line in argument.lines}
        line = lines[id(noted.passage)]
        is_of_numbers = isinstance(noted.entry, Claim) and line.statement is None and "." not in noted.written
        yield (
            None
            if is_of_numbers or is_declared(line, noted.scope, noted.declared)
            else case_of(argument, line, noted.scope)
        )


def _decide_apart(seconds: float, case: Case) -> Decision:
    decision = decide(seconds, case)
    return decision._replace(finding=replace(decision.finding, theorems=()))


def _outcome(promise: "Future[Any] | Decision | None") -> Decision | None:
    outcome = promise.result() if isinstance(promise, Future) else promise
    if isinstance(outcome, Unfinished):
        return Decision(Finding("", Standing.UNDECIDED, reason="its worker kept crashing", role=Role.STEP))
    return outcome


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
