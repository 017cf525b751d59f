"""A short, seeded run of benchmarks/slow/soundness.py."""

import runpy
from fractions import Fraction
from itertools import islice
from pathlib import Path

from flint import fmpq_mat

from workings.algebra.evaluation.programs import Program
from workings.proof.refutation.hunts import Hunt
from workings.proof.refutation.ranges import Evident

script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/slow/soundness.py"))
campaign, generate = script["campaign"], script["generate"]


def test_no_generated_theorem_is_false():
    counts, faults = campaign(400, seed=1)
    assert faults == []
    assert sum(n for (_, is_theorem, outcome), n in counts.items() if is_theorem and outcome == "held") > 50
    assert sum(n for (_, _, outcome), n in counts.items() if outcome == "false") > 100


def test_the_campaign_catches_a_prover_that_forgets_to_look():
    assert campaign(20, seed=1, prove=lambda claim, seconds: claim)[1]


def test_what_is_called_evident_is_true():
    """Evident ranges turn claims into errors, and spare answers the check of their domain."""
    informative = 0
    for _, claim in islice(generate(seed=2), 300):
        evident, program = Evident(claim.givens), Program([claim.steps[0].left, claim.steps[0].right])
        with Hunt(claim, seconds=60) as hunt:
            hunt.probe(6)
            traces = [program.trace(point)[1:] for point in hunt.evidence.agreements]
        for term, value in (pair for trace in traces for pair in zip(program.terms, trace, strict=True)):
            if type(value) is fmpq_mat and term.shape.is_square:
                assert evident.range(term).has(Fraction(int(value[0, 0].p), int(value[0, 0].q))), term
                assert value.det() != 0 or not evident.is_invertible(term), term
                informative += evident.range(term).signs != {-1, 0, 1}
    assert informative > 500
