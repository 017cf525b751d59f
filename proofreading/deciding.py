"""Decides a case. A step that fails under every reading is called wrong only if there is evidence."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from time import process_time
from typing import NamedTuple

from ..algebra.claims import Claim
from ..algebra.errors import InputError
from ..algebra.printing.claims import declaration_to_text
from ..algebra.terms import Named, Symbol, Term, UnknownTerm
from ..proof.prover import judge
from ..proof.refutation.hunts import Hunt
from ..proof.standings import Standing
from ..proof.verdicts import HOLDING, Verdict
from .evidence import Evidence, evidence_against
from .findings import Finding, Role
from .masking import unmasked
from .meaning.cases import Attempt, Case
from .meaning.plans import Footing
from .properties import Property, rarer_properties, symmetries

_SHARE = 0.2  # of the time that is left, for one of a line's many claims


class Decision(NamedTuple):
    finding: Finding
    origins: frozenset[int] = frozenset()  # of the lines that it rests on
    may_be_left: bool = False  # its left side may be the wrong one
    slip: str = ""  # the kind of its repair


def decide(seconds: float, case: Case) -> Decision:
    try:
        return _Judge(case, seconds).decision()
    except Exception as fault:  # a fault of ours may cost one verdict, but not the rest of the document
        warnings.warn(f"judging a line failed: {fault!r}", RuntimeWarning, stacklevel=2)  # an error in tests
        return Decision(Finding("", Standing.UNDECIDED, reason="judging it failed", role=Role.STEP))


class _Judge:
    def __init__(self, case: Case, seconds: float) -> None:
        self._case, self._deadline = case, process_time() + seconds

    @property
    def _seconds(self) -> float:
        return max(self._deadline - process_time(), 0)

    def _judge(self, claim: Claim, share: float = _SHARE) -> Verdict:
        try:
            return judge(claim, self._seconds * share)
        except (InputError, UnknownTerm, RecursionError) as error:
            return Verdict("", Standing.UNDECIDED, reason=str(error), claim=claim, step=claim.steps[0])

    def _fails(self, claim: Claim) -> bool:
        """At a glance, which is far cheaper than a verdict with its smallest counterexample."""
        for step in claim.split():
            with suppress(InputError, UnknownTerm, RecursionError), Hunt(step, self._seconds / 8) as hunt:
                if any(map(hunt.fails, hunt.points(hunt.planner.glance(False, False, bool(claim.givens))))):
                    return True
        return False

    def decision(self) -> Decision:
        case, failed, unsettled = self._case, [], []
        for attempt in sorted(case.attempts, key=lambda each: bool(each.condition)):
            claim = attempt.meaning.claim
            if claim.steps[0].left == claim.steps[0].right:  # the reading has lost what tells the sides apart
                continue
            is_long_shot = attempt.footing is not Footing.DEFINITIONS and case.role is not Role.STEP
            verdict = None if self._fails(claim) else self._judge(claim, _SHARE / (3 if is_long_shot else 1))
            if verdict and verdict.standing in HOLDING:
                return self._holding(attempt, verdict)
            if (
                verdict
                and verdict.standing is Standing.UNDECIDED
                and attempt.footing is not Footing.OTHER_SECTIONS
            ):
                unsettled.append(verdict)
            elif not attempt.condition and attempt.footing is not Footing.OTHER_SECTIONS:
                failed.append(attempt)
        if found := self._clash() or self._conditional(failed, symmetries):
            return found
        evidence = None if unsettled or case.doubt else evidence_against(case, failed, self._seconds / 3)
        if not (evidence and evidence.is_strong) and (found := self._conditional(failed, rarer_properties)):
            return found
        if evidence and (found := self._wrong(evidence)):
            return found
        return self._unsettled(unsettled, failed)

    def _holding(self, attempt: Attempt, verdict: Verdict) -> Decision:
        role = (
            Role.CONSEQUENCE if attempt.footing is Footing.LINE_BEFORE and verdict.hypotheses else Role.STEP
        )
        if attempt.footing in (Footing.LINE_BEFORE, Footing.ASSUMPTIONS):
            verdict = unmasked(verdict, self._judge)
        if attempt.condition and verdict.standing in HOLDING:
            verdict = replace(
                verdict, standing=Standing.CONDITIONAL, reason=f"it holds if {attempt.condition}"
            )
        return Decision(Finding.of(verdict, role, guesses=_guesses(attempt.meaning.claim)), attempt.origins)

    def _conditional(self, failed: list[Attempt], properties: Property) -> Decision | None:
        for attempt in failed if failed and self._may_use_property(failed[0].meaning.claim) else ():
            for symbols in properties(attempt.meaning.claim):
                claim = _with_symbols(attempt.meaning.claim, symbols)
                if (
                    self._seconds
                    and not self._fails(claim)
                    and (verdict := self._judge(claim)).standing in HOLDING
                ):
                    needs = " and ".join(
                        f"{new.name} is {min(new.qualifiers - old.qualifiers)}"
                        for old, new in symbols.items()
                    )
                    verdict = replace(verdict, standing=Standing.CONDITIONAL, reason=f"it holds if {needs}")
                    comments = tuple(f"let {declaration_to_text(each)}" for each in symbols.values())
                    return Decision(Finding.of(verdict, Role.STEP, comments=comments), attempt.origins)
        return None

    def _may_use_property(self, claim: Claim) -> bool:
        """`R'R = I` states a property, and does not use one."""
        sizes = [len(list(side.walk())) for side in claim.steps[0].terms]
        if self._case.role is Role.STEP:
            return len(claim.symbols) > 1 or max(sizes) > 3
        return len(claim.symbols) > 1 and min(sizes) > 2

    def _wrong(self, evidence: Evidence) -> Decision | None:
        attempt = evidence.attempt
        if (verdict := self._judge(attempt.meaning.claim)).standing is not Standing.REFUTED:
            return None
        role = Role.CONSEQUENCE if attempt.footing is Footing.LINE_BEFORE else Role.STEP
        suggestion = evidence.repair and str(evidence.repair)
        finding = Finding.of(verdict, role, suggestion=suggestion, guesses=_guesses(attempt.meaning.claim))
        return Decision(
            finding,
            attempt.origins,
            evidence.may_be_left,
            evidence.repair.slip.kind if evidence.repair else "",
        )

    def _clash(self) -> Decision | None:
        for meaning, words in self._case.mended if not self._case.doubt else ():
            step = meaning.claim.steps[0]
            if (
                step.left != step.right
                and not self._fails(meaning.claim)
                and self._judge(meaning.claim).standing in HOLDING
            ):
                suggestion = f"this holds with {words}: {step}"
                verdict = Verdict("", Standing.REFUTED, reason="the shapes clash")
                return Decision(Finding.of(verdict, Role.STEP, suggestion=suggestion), meaning.origins)
        return None

    def _unsettled(self, unsettled: list[Verdict], failed: list[Attempt]) -> Decision:
        case = self._case
        if case.error:
            return Decision(
                Finding.of(
                    Verdict("", Standing.UNDECIDED, reason=case.error.cause, error=case.error), Role.OTHER
                )
            )
        if case.role is Role.STEP and unsettled:
            return Decision(Finding.of(unsettled[0], Role.STEP))
        claim = next((each.meaning.claim for each in failed), None)
        reason = "nothing that was read implies it" if case.role is Role.STEP and claim else ""
        verdict = Verdict("", Standing.UNDECIDED, reason=reason, claim=claim, step=claim and claim.steps[0])
        return Decision(Finding.of(verdict, Role.ASSUMPTION if case.role is Role.STEP else case.role))


def _with_symbols(claim: Claim, symbols: dict[Symbol, Symbol]) -> Claim:
    def changed(term: Term) -> Term:
        if isinstance(term, Named):
            return replace(term, body=changed(term.body))
        if isinstance(term, Symbol) and term in symbols:
            return symbols[term]
        return term.with_parts(tuple(map(changed, term.parts))) if term.parts else term

    givens, steps = (
        tuple(replace(each, left=changed(each.left), right=changed(each.right)) for each in group)
        for group in (claim.givens, claim.steps)
    )
    return replace(
        claim, symbols=tuple(symbols.get(each, each) for each in claim.symbols), givens=givens, steps=steps
    )


def _guesses(claim: Claim) -> str:
    """The shapes and properties that were taken."""
    kinds: dict[str, list[str]] = {}
    for name, _, kind in _declarations(claim):
        kinds.setdefault(kind, []).append(name)
    return "; ".join(f"{', '.join(names)}: {kind}" for kind, names in kinds.items())


def _declarations(claim: Claim) -> Iterator[tuple[str, str, str]]:
    return (declaration_to_text(symbol).partition(": ") for symbol in claim.symbols)
