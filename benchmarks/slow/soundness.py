"""Hands generated claims straight to the proof search, and holds each theorem against exact evaluation.

Usage: python benchmarks/slow/soundness.py [COUNT] [SEED]
It exits with 1 if a theorem is false, or the search or the evaluator crashes.
"""

import re
import sys
from collections import Counter
from itertools import islice
from random import Random
from traceback import extract_tb

from workings.algebra.claims import Claim
from workings.algebra.documents import read_claims
from workings.benchmarks.slow.campaign.mutations import mutated, slipped, true_claims
from workings.benchmarks.slow.campaign.schemas import random_claim
from workings.proof.refutation.hunts import Hunt
from workings.proof.search import find_proof
from workings.proof.search.agenda import PROPOSITIONS
from workings.proof.search.strategy import prove_lemma

MUTATED, RANDOM = "Mutations of true claims", "Random claims"
SECONDS = {MUTATED: 0.03, RANDOM: 0.01}  # of processor time for each search
CONSTRUCTS = {
    "indices, Σ or Π": r"\w\[| for ",
    "cases": r" if ",
    "activations or unknown functions": r"sigmoid|relu|softmax|logsumexp|tanh|function",
    "derivatives": r"grad|deriv|jac|hess|wirtinger",
    "spectra, factors, pinv or expm": r"eig|sv(al|d)|norm2|sqrtm|chol|qr\(|pinv|expm",
    "`is` or `~`": r" is |~",
    "expectations": r"expect|cov\(|var\(",
    "complex entries": r"complex|hermitian",
}


def generate(seed):
    """Distinct well-formed claims without end, each with its origin. Three in five are mutations."""
    random, truths = Random(seed), true_claims()
    seen = set(truths)

    def read(text):
        [claim] = read_claims(f"claim generated\n{text}")
        return random.choice(claim.split()) if isinstance(claim, Claim) else None

    def attempt(origin, has_slip):
        text = random.choice(truths) if origin == MUTATED else random_claim(random)
        if has_slip:
            claim = (claim := read(text)) and slipped(claim, random)
            text = str(claim)
        elif origin == MUTATED or random.random() < 0.2:
            text = mutated(text, random)
        if text in seen:
            return None
        seen.add(text)
        return claim if has_slip else read(text)

    while True:
        for origin, has_slip in [(MUTATED, False), (RANDOM, False)] * 2 + [(MUTATED, True)]:
            while (claim := attempt(origin, has_slip)) is None:
                pass
            yield origin, claim


def campaign(count, seed, prove=find_proof):
    """Counts by origin or construct, and by outcome. And each false theorem or crash."""
    counts, faults = Counter(), []
    for origin, claim in islice(generate(seed), count):
        try:
            is_theorem = prove(claim, SECONDS[origin]) is not None
            with Hunt(claim, seconds=0.3 if is_theorem else 0.02) as hunt:
                found = hunt.probe(2 if not is_theorem else 48 if claim.givens else 20)
        except Exception as error:
            where = extract_tb(error.__traceback__)[-1]
            faults.append(f"{claim}\n# {error!r} in {where.name}, line {where.lineno}")
            continue
        outcome, text = (
            "false" if found else "held" if hunt.evidence.has_witness else "no witness",
            str(claim),
        )
        for row in (origin, *(name for name, sign in CONSTRUCTS.items() if re.search(sign, text))):
            counts[row, is_theorem, outcome] += 1
        if is_theorem and found:
            faults.append(f"{claim}\n# FALSE: {found}")
    return counts, faults


def main(count=5_000, seed=0):
    for proposition in PROPOSITIONS:  # no search has the time to prove a lemma
        prove_lemma(proposition)
    counts, faults = campaign(count, seed)
    print(f"## Soundness\n\n{count:,} distinct claims (seed {seed}) went straight to the proof search,")
    print(f"with {SECONDS[MUTATED]} s for a mutation and {SECONDS[RANDOM]} s for a random claim.")
    print("Each was then evaluated exactly, or in rigorous balls, at random points.")
    print("The rows after the first two count the same claims again, by what they hold.\n")
    print("| Kind | Claims | Seen to be false | Theorems | Theorems with no point to try | False theorems |")
    print("| --- " * 6 + "|")
    for row in (MUTATED, RANDOM, *CONSTRUCTS):
        mine = Counter({key[1:]: n for key, n in counts.items() if key[0] == row})
        false = mine[True, "false"] + mine[False, "false"]
        theorems = sum(n for key, n in mine.items() if key[0])
        figures = (mine.total(), false, theorems, mine[True, "no witness"], mine[True, "false"])
        print(f"| {'With ' * (row in CONSTRUCTS)}{row} | {' | '.join(f'{n:,}' for n in figures)} |")
    print(*(f"\n```text\n{case}\n```" for case in faults), sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
