"""`prove` and `same` against SymPy, on the claims and answers of tests/cases."""

import json
from collections import Counter
from pathlib import Path

from timing import CASES, duration, python, section, side_by_side, workings

BASELINES = Path(__file__).parent / "baselines"
CLAIMS, ANSWERS = CASES / "claims.claims", CASES / "answers.jsonl"


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def score_claims(output):
    truth = dict(line.split("\t")[:2] for line in (CASES / "claims.tsv").read_text("utf-8").splitlines())
    found = Counter((truth[row["name"]], row["standing"]) for row in rows(output))
    wrong = found["false", "proved"] + found["false", "tested"]
    return found["true", "proved"], found["false", "refuted"], wrong, found["true", "refuted"]


def score_answers(output):
    truth = {row["id"]: row["same"] for row in rows(ANSWERS.read_text("utf-8"))}
    found = Counter((truth[row["id"]], row["verdict"]) for row in rows(output))
    proved = sum(row.get("standing") == "proved" for row in rows(output))
    return found[True, "same"] + found[False, "different"], found[False, "same"], proved


def compare(labels, score, theirs, ours, rounds):
    slow, quick = side_by_side(theirs, ours, rounds=rounds)
    times = ("Time, whole process", duration(slow), f"{duration(quick)} ({slow / quick:.1f}× as fast)")
    return [*zip(labels, score(theirs()), score(ours()), strict=True), times]


section(
    "Proving claims",
    "The 120 claims of `tests/cases`. SymPy is given our reader, the rewriting of "
    "`benchmarks/baselines/sympy_claims.py`, and spot checks for what it does not prove.",
    ("", "SymPy, helped", "workings"),
    compare(
        (
            "True claims proved, of 80",
            "False claims refuted, of 40",
            "False claims passed",
            "True claims refuted",
        ),
        score_claims,
        python(BASELINES / "sympy_claims.py", CLAIMS),
        workings("prove", CLAIMS, "--json"),
        rounds=3,
    ),
)
section(
    "Judging typed answers",
    "The 150 answers of `tests/cases`. SymPy is given our reader, and makes four spot checks at 60 digits.",
    ("", "SymPy, helped", "workings"),
    compare(
        ("Judged rightly, of 150", "Wrong answers accepted", "Right answers proved"),
        score_answers,
        python(BASELINES / "sympy_answers.py", ANSWERS),
        workings("same", "--batch", ANSWERS, "--json"),
        rounds=7,
    ),
)
