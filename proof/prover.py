"""Judges claims: tries cheaply to refute each step, then to prove it, and failing that tests it hard."""

import re
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..algebra.claims import Claim
from ..algebra.errors import InputError, Place
from .refutation.conditions import conditions
from .refutation.counterexamples import Counterexample
from .refutation.domains import sides
from .refutation.emptiness import EmptyDomain, place_of, require_plausible, require_possible
from .refutation.hunts import Hunt
from .refutation.ranges import Evident
from .standings import Standing
from .verdicts import Verdict, Verdicts

if TYPE_CHECKING:
    from .kernel import Theorem

SECONDS = 10.0  # of processor time for each search on one step. Their own limits on work come first.
Source = str | PathLike[str]  # text, or the path of a file
_NOTES = (".tex", ".ltx")
_DISPLAY = re.compile(r"\\begin\{(?:align|equation|gather|document)|^\s*\\\[", re.MULTILINE)


def _theorem(claim: Claim, seconds: float) -> "Theorem | None":
    """The kernel's theorem, provided that it is of this very claim."""
    from .kernel import Theorem
    from .search import find_proof

    try:
        theorem = find_proof(claim, seconds)
    except Exception:  # the search is not trusted: a fault in it may cost a proof, but no verdict
        return None
    return theorem if isinstance(theorem, Theorem) and theorem.claim == claim else None


def _judge_one(claim: Claim, seconds: float, keep_domain: bool) -> Verdict:
    [step] = claim.steps
    hunt = Hunt(claim, seconds)
    evidence = hunt.evidence

    def verdict(standing: Standing, reason: str = "", **fields: Any) -> Verdict:
        place = place_of(step, claim)
        return Verdict(claim.name, standing, reason=reason, claim=claim, step=step, place=place, **fields)

    def refuted(found: Counterexample) -> Verdict:
        reason = str(evidence.failure) if found.right == "undefined" else ""
        return verdict(Standing.REFUTED, reason, counterexample=found)

    with hunt:
        if found := hunt.glance():
            return refuted(found)
        evident = Evident(claim.givens)
        granted = conditions([*sides(claim.givens), step.left], evident)
        new = [each for each in conditions([step.right], evident) if each not in granted]
        if keep_domain and new and (found := hunt.find_narrowing(new)):
            return refuted(found)
        # With nothing assumed, any values of allowed sizes are a witness, however large.
        if not evidence.has_witness and (claim.givens or granted or new or not hunt.domain.has_sizes):
            require_plausible(hunt.domain, evident)
            if found := hunt.find_witness(granted + new):
                return refuted(found)
            if not evidence.has_witness:
                require_possible(hunt.domain, evidence, lambda absurd: bool(_theorem(absurd, seconds / 10)))
                return verdict(Standing.UNDECIDED, evidence.why_no_witness())
    stated = tuple(map(str, granted + new))
    if (theorem := _theorem(claim, seconds)) and not evidence.doubt:
        return verdict(Standing.PROVED, conditions=stated, facts=tuple(theorem.facts), theorems=(theorem,))
    with hunt:
        if found := hunt.scrutinise(granted + new):
            return refuted(found)
    if doubt := evidence.why_untested():
        return verdict(Standing.UNDECIDED, doubt, conditions=stated)
    return verdict(Standing.TESTED, f"no proof was found, but {evidence}", conditions=stated)


def _judge(claim: Claim, seconds: float, keep_domain: bool) -> Verdict:
    found = Verdicts()
    for step in claim.steps:
        found.append(_judge_one(replace(claim, steps=(step,)), seconds, keep_domain))
        if found[-1].standing is Standing.REFUTED:
            return replace(found[-1], claim=claim)
    if not found:
        raise InputError(f"the claim {claim.name} has nothing to show", claim.place)
    return replace(
        found.weakest,
        claim=claim,
        conditions=tuple(dict.fromkeys(each for step in found for each in step.conditions)),
        facts=tuple(dict.fromkeys(each for step in found for each in step.facts)),
        theorems=tuple(each for step in found for each in step.theorems),
    )


def judge(claim: Claim, seconds: float = SECONDS) -> Verdict:
    """The claim's standing, which is that of its weakest step. An empty one raises `EmptyDomain`."""
    return _judge(claim, seconds, keep_domain=False)


def judge_step(claim: Claim, seconds: float = SECONDS) -> Verdict:
    """As `judge`, and each right side must be defined almost everywhere that its left side is."""
    return _judge(claim, seconds, keep_domain=True)


def counterexample(claim: Claim, seconds: float = SECONDS) -> Counterexample | None:
    """The search alone, with no attempt at a proof."""
    for step in claim.split():
        with Hunt(step, seconds) as hunt:
            if found := hunt.glance() or hunt.find_witness() or hunt.scrutinise():
                return found
    return None


def _is_path(source: Source) -> bool:
    return not isinstance(source, str) or (
        "\n" not in source and source.lower().endswith((".claims", *_NOTES))
    )


def is_notes(source: Source) -> bool:
    """Whether it is LaTeX, in which much may lie outside the notation."""
    text = str(source)
    return text.lower().endswith(_NOTES) if _is_path(source) else bool(_DISPLAY.search(text))


def judge_document(source: Source, seconds: float = SECONDS) -> Iterator[Verdict]:
    """A verdict on each claim of a text or a file. One that is bad input is undecided, with its `error`."""
    from ..algebra.documents import read_claims, read_file

    file = str(source) if _is_path(source) else None
    entries = read_file(Path(source)) if file else read_claims(str(source), tex=is_notes(source))
    if not entries:
        raise InputError("there are no claims to judge", Place(file))
    for entry in entries:
        try:
            if not isinstance(entry, Claim):
                raise entry.error
            yield judge(entry, seconds)
        except InputError as error:
            yield Verdict(entry.name, Standing.UNDECIDED, reason=str(error), place=error.place, error=error)
        except RecursionError:
            yield Verdict(entry.name, Standing.UNDECIDED, reason="it is nested too deeply to judge")


def prove(source: Any, given: Any = (), seconds: float = SECONDS) -> Verdicts:
    """Judges claims: text, the path of a .claims or .tex file, a `Claim`, or a SymPy relation.

    `given` holds the hypotheses of a SymPy relation. Bad input raises `InputError`, except that what cannot
    be read in LaTeX notes is listed as undecided.
    """
    if isinstance(source, str | PathLike | Claim) and given not in ((), []):
        raise InputError("`given` is for a SymPy relation: in text, a hypothesis is a `given` line")
    if isinstance(source, str | PathLike):
        found = Verdicts(judge_document(source, seconds))
        for verdict in found:
            if verdict.error and (not is_notes(source) or isinstance(verdict.error, EmptyDomain)):
                raise verdict.error
        return found
    if not isinstance(source, Claim):
        from ..algebra.symbolic import claim_from_sympy

        source = claim_from_sympy(source, given)
    return Verdicts([judge(source, seconds)])
