"""`workings prove FILE`"""

import argparse
from collections import Counter
from pathlib import Path

from ..proof.prover import SECONDS, is_notes, judge_document
from ..proof.standings import Standing
from ..proof.verdicts import WEAKEST_FIRST, Verdict, Verdicts
from .output import emit, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a .claims file, or LaTeX notes in a .tex file"
    )
    parser.add_argument(
        "--explain",
        action="store_true",
        help="print each claim as it was read, the hypotheses used, and the proof",
    )
    parser.add_argument("--seconds", type=float, default=SECONDS, help="processor time for one step")


def _as_read(verdict: Verdict) -> list[str]:
    lines = [f"| {line}" for line in (verdict.reading or "").splitlines()[1:]]
    is_listed = verdict.written is not None or verdict.standing is not Standing.PROVED
    return lines + [f"using the hypothesis: {each}" for each in verdict.hypotheses if not is_listed]


def run(options: argparse.Namespace) -> int:
    verdicts = Verdicts()
    for verdict in judge_document(options.file, options.seconds):
        verdicts.append(verdict)
        explanation = verdict.explain() if options.explain else []
        if options.json:
            emit(**verdict.to_json(), **({"explanation": explanation} if options.explain else {}))
        elif not verdict.error:
            print(verdict, *_as_read(verdict) * options.explain, *explanation, sep="\n    ", flush=True)
    errors = [verdict for verdict in verdicts if verdict.error]
    for verdict in errors:
        tell(f"workings: could not judge {verdict.name}: {verdict.error}")
    counts = Counter(verdict.standing for verdict in verdicts if not verdict.error)
    summary = [f"{counts[standing]} {standing}" for standing in reversed(WEAKEST_FIRST) if counts[standing]]
    tell(", ".join(summary + [f"{len(errors)} not judged"] * bool(errors)) + ".")
    if verdicts.standing is Standing.REFUTED and verdicts.weakest.place.line:
        tell(f"The first wrong step is at {verdicts.weakest.place}.")
    if errors and not is_notes(options.file):
        return 2
    return {Standing.PROVED: 0, Standing.REFUTED: 1}.get(verdicts.standing, 3)
