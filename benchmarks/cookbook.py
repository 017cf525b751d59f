"""`prove` on The Matrix Cookbook, and on claims from courses."""

import csv
import json
import time
from collections import Counter

from timing import CASES, duration, section, workings


def scores(name):
    lines = (CASES / f"{name}.tsv").read_text("utf-8").splitlines()
    truth = {row["name"]: row["truth"] for row in csv.DictReader(lines, delimiter="\t")}
    start = time.perf_counter()
    rows = [json.loads(line) for line in workings("prove", CASES / f"{name}.claims", "--json")().splitlines()]
    taken = time.perf_counter() - start
    found, totals = Counter((truth[row["name"]], row["standing"]) for row in rows), Counter(truth.values())
    misjudged = found["true", "refuted"] + found["false", "proved"] + found["false", "tested"]
    return (
        f"`{name}.claims`",
        f"{found['true', 'proved']} of {totals['true']}",
        found["true", "tested"],
        f"{found['false', 'refuted']} of {totals['false']}",
        misjudged,
        duration(taken),
    )


section(
    "The Matrix Cookbook, and claims from courses",
    "One run of `workings prove` with its defaults. Both files of `tests/cases` are model-labelled, and were "
    "in view while the prover was written.",
    ("File", "True, proved", "True, tested", "False, refuted", "Misjudged", "Time"),
    [scores("cookbook"), scores("wider")],
)
