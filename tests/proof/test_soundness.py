"""A short, seeded run of benchmarks/slow/soundness.py."""

import runpy
from pathlib import Path

campaign = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/slow/soundness.py"))["campaign"]


def test_no_generated_theorem_is_false():
    counts, faults = campaign(600, seed=1)
    assert faults == []
    assert sum(n for (_, is_theorem, outcome), n in counts.items() if is_theorem and outcome == "held") > 50
    assert sum(n for (_, _, outcome), n in counts.items() if outcome == "false") > 100


def test_the_campaign_catches_a_prover_that_forgets_to_look():
    assert campaign(20, seed=1, prove=lambda claim, seconds: claim)[1]
