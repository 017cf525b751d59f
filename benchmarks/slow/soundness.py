"""Hands generated claims straight to the proof search, and holds each theorem against exact evaluation.

Usage: python benchmarks/slow/soundness.py [COUNT] [SEED]
It exits with 1 if a theorem is false, or the search crashes.
"""

import re
import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random
from traceback import extract_tb

from workings.algebra.claims import Claim
from workings.algebra.documents import read_claims
from workings.proof.refutation.hunts import Hunt
from workings.proof.search import find_proof

TESTS = Path(__file__).parents[2] / "tests"
MUTATED, RANDOM = "mutations of true claims", "random claims"
SECONDS = {MUTATED: 0.015, RANDOM: 0.005}  # of processor time for each search

DECLARATIONS = {
    **dict.fromkeys("AB", "matrix(n, n)"),
    **dict.fromkeys("XY", "matrix(m, n)"),
    **dict.fromkeys("xy", "vector(n)"),
    **dict.fromkeys("ab", "real"),
    "M": "matrix(n, n) invertible",
    "S": "matrix(n, n) symmetric",
    "K": "matrix(n, n) skew",
    "P": "matrix(n, n) posdef",
    "D": "matrix(n, n) diagonal",
    "Q": "matrix(n, n) orthonormal",
    "R": "matrix(n, n) rotation",
    "V": "matrix(m, n) orthonormal",
    "u": "vector(n) unit",
    "v": "vector(n) nonzero",
    "z": "vector(n) complex",
    "c": "real positive",
    "d": "real nonzero",
}
# A hole is a real (r), a square matrix (s), an m×n matrix (t) or a column (v). A digit ties equal holes.
LEAVES = {"r": [*"aabcd", "n", "2", "-1"], "s": [*"AABMSKPDQR"], "t": [*"XXYV"], "v": [*"xxxyyuuvvz"]}
GROWTH = {
    "r": "<r>+<r>, <r>-<r>, <r>*<r>, <r>/<r>, <r>^2, tr(<s>), det(<s>), <v>'*<v>, norm(<v>), norm(<t>), "
    "abs(<r>), sqrt(<r>), exp(<r>), log(<r>), sin(<r>), cos(<r>), sum(<v>), n-1",
    "s": "<s>+<s>, <s>-<s>, <s>*<s>, <s>', <s>^-1, <s>^2, <r>*<s>, <v>*<v>', <t>'*<t>, I+<s>, diag(<v>), "
    "hadamard(<s>,<s>), circ(<v>)",
    "t": "<t>+<t>, <t>*<s>, <r>*<t>, <t>*<t>'*<t>",
    "v": "<v>+<v>, <v>-<v>, <s>*<v>, <r>*<v>, hadamard(<v>,<v>), flip(<v>), conv(<v>,<v>), conj(<v>)",
}
# Laws and slips, mixed. Most hold for some fillings of their holes and fail for others.
SCHEMAS = """
(<s1>*<s2>)' = <s2>'*<s1>' ; <s1>*<s2> = <s2>*<s1> ; <s1>' = <s1> ; <s1>'*<s1> = <s1>*<s1>' ; <s1>'*<s1> = I
(<s1>*<s2>)^-1 = <s2>^-1*<s1>^-1 ; <s1>^-1 = <s1>' ; <s1>^-1*<s1> = I
(<s1>+<s2>)^2 = <s1>^2+2*<s1>*<s2>+<s2>^2
<t1>*(<t1>'*<t1>)^-1*<t1>' = I ; <t1>*<t1>' = I ; <t1>'*<t1> = I ; <t1>'*(<t1>*<t1>')^-1*<t1> = I
<t1>*(<t2>'*<t1>)^-1*<t2>'*<t1> = <t1> ; (I+<t1>'*<t2>)^-1*<t1>' = <t1>'*(I+<t2>*<t1>')^-1
det(<t1>'*<t2>) = det(<t2>*<t1>') ; det(I+<t1>'*<t2>) = det(I+<t2>*<t1>') ; det(<s1>) = 1 ; det(<s1>)^2 = 1
det(<r1>*I+<t1>'*<t2>) = det(<r1>*I+<t2>*<t1>') ; det(<s1>*<s2>) = det(<s1>)*det(<s2>) ; det(<s1>) = 0
det(<r1>*<s1>) = <r1>^n*det(<s1>) ; det(-<s1>) = det(<s1>) ; det(<s1>) > 0 ; det(<s1>) >= 0 ; det(<s1>) != 0
det(<s1>+<v1>*<v2>') = det(<s1>)*(1+<v2>'*<s1>^-1*<v1>) ; det(<t1>'*<s1>'*<t1>) = det(<s1>)
det(<v1>*<v2>') = 0 ; det(<t1>*<s1>*<t1>') = det(<s1>)*det(<t1>*<t1>')
det(kron(<s1>,<s2>)) = det(<s1>*<s2>)^n
tr(<s1>*<s2>*<s3>) = tr(<s2>*<s1>*<s3>) ; tr(<s1>*<s2>) = tr(<s2>*<s1>') ; tr(<s1>) = 0 ; tr(<s1>^2) >= 0
tr(<t1>*(<t1>'*<t1>)^-1*<t1>') = n ; <v1>'*<s1>*<v2> = <v2>'*<s1>*<v1> ; <v1>'*<s1>*<v1> = 0
<v1>'*<s1>*<v1> > 0 ; <v1>'*<s1>*<v1> >= 0 ; <v1>'*<v1> = norm(<v1>)^2 ; norm(<s1>*<v1>) = norm(<v1>)
norm(<r1>*<v1>) = <r1>*norm(<v1>) ; norm(<r1>*<v1>) = abs(<r1>)*norm(<v1>) ; norm(<v1>) > 0
(<v1>'*<v2>)^2 <= norm(<v1>)^2*norm(<v2>)^2 ; norm(<v1>+<v2>) <= norm(<v1>)+norm(<v2>) ; <v1>*<v1>' = I
sqrt(<r1>^2) = <r1> ; sqrt(<r1>^2) = abs(<r1>) ; sqrt(<r1>*<r2>) = sqrt(<r1>)*sqrt(<r2>) ; abs(<r1>) = <r1>
log(<r1>*<r2>) = log(<r1>)+log(<r2>) ; log(<r1>^2) = 2*log(abs(<r1>)) ; exp(log(<r1>)) = abs(<r1>)
sqrt(<r1>^2*<r2>) = <r1>*sqrt(<r2>) ; (<r1>^2)^(3/2) = <r1>^3 ; (<r1>^<r2>)^<r3> = <r1>^(<r2>*<r3>)
sqrt(1-cos(<r1>)^2) = sin(<r1>) ; sin(<r1>+<r2>) = sin(<r1>)*cos(<r2>)+cos(<r1>)*sin(<r2>)
<r1>/abs(<r1>) = 1 ; max(<r1>,<r2>) >= <r1> ; max(<r1>*<r3>,<r2>*<r3>) = <r3>*max(<r1>,<r2>)
min(<r1>,max(<r1>,<r2>)) = <r1> ; max(<r1>,0) > min(<r1>,0) ; max(<r1>,<r2>) <= <r3> => <r1> <= <r3>
(<v1>'*<v2>)^2 <= (<v1>'*<s1>*<v1>)*(<v2>'*<s1>^-1*<v2>) ; log(<r1>) <= <r1>-1
<r1> >= 0 ; <r1> > 0 ; <r1> != 0 ; <r1>^2+<r2>^2 >= 2*<r1>*<r2> ; <r1>+1/<r1> >= 2 ; <r1>*<r2> >= 0
rank(<s1>) = n ; rank(<t1>'*<t1>) = rank(<t1>) ; rank(<s1>*<s2>) = rank(<s2>) ; rank(<v1>*<v2>') = 1
kron(<s1>,<s2>)*kron(<s3>,<s1>) = kron(<s1>*<s3>,<s2>*<s1>) ; kron(<s1>,<s2>) = kron(<s2>,<s1>)
vec(<s1>*<s2>*<s3>) = kron(<s3>,<s1>)*vec(<s2>) ; diag(<v1>)*<v2> = hadamard(<v2>,<v1>)
hadamard(<s1>,<s2>)' = hadamard(<s2>,<s1>) ; circ(<v1>)'*<v2> = conv(flip(<v1>),<v2>) ; conj(<v1>) = <v1>
dft(n)*conv(<v1>,<v2>) = hadamard(dft(n)*<v1>,dft(n)*<v2>) ; dft(n)*flip(<v1>) = conj(dft(n)*<v1>)
grad(tr(<s1>*A),A) = <s1>' ; grad(x'*<s1>*x,x) = 2*<s1>*x ; grad(<r1>,a) = 0 ; grad(<r1>,S) = grad(<r1>,S)'
grad(log(det(<s1>*P)),P) = P^-1 ; grad(<r1>*<r2>,u) = <r1>*grad(<r2>,u)+<r2>*grad(<r1>,u) ; grad(<r1>,Q) = 0
[[<s1>,<v1>],[0,1]]^-1 = [[<s1>',-<s1>'*<v1>],[0,1]] ; det([[<s1>,<s2>],[<s3>,<s1>]]) = det(<s1>^2-<s2>*<s3>)
<s1>*<s2> = <s1>*<s3> => <s2> = <s3> ; <r1>*<v1> = <r1>*<v2> => <v1> = <v2> ; <s1>*<s2> = 0 => <s2>*<s1> = 0
<t1>'*<t2> = I => <t2>*<t1>' = I ; <s1>*<s2> = I => <s2>*<s1> = I ; <s1>^2 = 0 => <s1> = 0
<r1>^2 = <r2>^2 => <r1> = <r2> ; <v1>'*<v1> = 0 => <v1> = 0 ; <t1>'*<t1>*<v1> = 0 => <t1>*<v1> = 0
<s1>*<s2> = <s2>*<s1> => <s1>'*<s2> = <s2>*<s1>' ; <s1>*<v1> = <r1>*<v1> => <v1>'*<s1> = <r1>*<v1>'
<r1> < <r2> => <r1>*<r3> < <r2>*<r3> ; <r1> > <r2> => 1/<r1> < 1/<r2> ; <r1>*<r2> = 0 => <r1> = 0
<s1>^2 = <s1> => <s1>' = <s1> ; <v1>'*<s1>*<v1> = 0 => <s1>*<v1> = 0 ; <r1> != 0 => <r1>^2 > 0
""".strip()
SWAPS = [
    group.split()
    for group in (
        "+ -",
        "* /",
        "= <= >= < > !=",
        "0 1 2 3",
        "m n k 1 2",
        "tr det norm rank",
        "sin cos",
        "max min",
        "log exp sqrt abs",
        "invertible symmetric skew posdef diagonal orthonormal rotation complex",
        "nonzero unit positive complex",
    )
]
HOLE = re.compile(r"<([rstv])(\d?)>")
TOKEN = re.compile(r"\^-1|[<>!]=|\w+|\S")


def fill(template, depth, random):
    tied = {}

    def term(hole):
        kind = hole[1]
        if depth == 0 or random.random() < 0.55:
            text = random.choice(LEAVES[kind])
        else:
            text = fill(random.choice(GROWTH[kind].split(", ")), depth - 1, random)
        text = text if text.isalnum() else f"({text})"
        return tied.setdefault(hole[0], text) if hole[2] else text

    return HOLE.sub(term, template)


def random_claim(random):
    *givens, goal = fill(random.choice(re.split(r" ; |\n", SCHEMAS)), 2, random).split(" => ")
    used = set(TOKEN.findall(" ".join([*givens, goal])))
    lines = [f"let {name}: {kind}" for name, kind in DECLARATIONS.items() if name in used or name == "x"]
    return "\n".join([*lines, *(f"given {given}" for given in givens), f"show {goal}"])


def mutate(text, random):
    """Changes, drops or adds one token, or drops a hypothesis."""
    tokens = list(TOKEN.finditer(text))
    token = random.choice(tokens)
    word = token[0]
    if word == "given":
        return text[: token.start()] + text[text.index("\n", token.start()) + 1 :]
    options = [other for group in SWAPS if word in group for other in group]
    if word in ("'", "^-1", "-", "abs") or word in SWAPS[-1] + SWAPS[-2]:
        options += [""] * (1 + len(options) // 2)
    elif word == ")" or (word.isalpha() and len(word) == 1):
        options += [f"{word}'", f"{word}^-1", *(t[0] for t in tokens if len(t[0]) == 1 and t[0].isalpha())]
    return text[: token.start()] + random.choice(options or [word]) + text[token.end() :]


def true_claims():
    rows = (line.split("\t") for line in (TESTS / "cases/claims.tsv").read_text("utf-8").splitlines())
    names = {row[0] for row in rows if row[1] == "true"}
    blocks = (
        block.split("\n", 1) for block in (TESTS / "cases/claims.claims").read_text("utf-8").split("\nclaim ")
    )
    lines = (TESTS / "proof/true.txt").read_text("utf-8").splitlines()
    ours = [line.replace("; ", "\n") for line in lines if line and line[0] != "#" and "00" not in line]
    return [body.strip() for name, body in blocks if name in names] + ours


def generate(seed):
    """Distinct well-formed claims without end, each with its origin."""
    random, truths = Random(seed), true_claims()
    seen = set(truths)
    while True:
        if random.random() < 0.5:
            origin, text = MUTATED, mutate(random.choice(truths), random)
        else:
            origin, text = RANDOM, random_claim(random)
            text = mutate(text, random) if random.random() < 0.3 else text
        if text not in seen:
            seen.add(text)
            claim = read_claims(f"claim generated\n{text}")[0]
            if isinstance(claim, Claim):
                yield origin, claim.split()[0]


def campaign(count, seed, prove=find_proof):
    """Counts by origin and outcome, and each false theorem or crash of the search."""
    counts, faults = Counter(), []
    for origin, claim in islice(generate(seed), count):
        try:
            is_theorem = prove(claim, SECONDS[origin]) is not None
        except Exception as error:
            is_theorem, where = False, extract_tb(error.__traceback__)[-1]
            faults.append(f"{claim}\n# {error!r} in {where.name}, line {where.lineno}")
        with Hunt(claim, seconds=5) as hunt:
            found = hunt.probe(2 if not is_theorem else 48 if claim.givens else 20)
        outcome = "false" if found else "held" if hunt.evidence.has_witness else "no witness"
        counts[origin, is_theorem, outcome] += 1
        if is_theorem and found:
            faults.append(f"{claim}\n# FALSE: {found}")
    return counts, faults


def main(count=100_000, seed=0):
    counts, faults = campaign(count, seed)
    print(f"## Soundness\n\n{count:,} distinct claims (seed {seed}) went straight to the proof search,")
    print(f"with {SECONDS[MUTATED]} s for a mutation and {SECONDS[RANDOM]} s for a random claim.")
    print("Each was then evaluated exactly, or in rigorous balls, at random points.\n")
    print(
        "| Origin | Claims | Seen to be false | Theorems | Theorems with no point to try | False theorems |"
    )
    print("| --- " * 6 + "|")
    for origin in sorted({key[0] for key in counts}):
        mine = Counter({key[1:]: n for key, n in counts.items() if key[0] == origin})
        false, theorems = (
            mine[True, "false"] + mine[False, "false"],
            sum(n for key, n in mine.items() if key[0]),
        )
        figures = (mine.total(), false, theorems, mine[True, "no witness"], mine[True, "false"])
        print(f"| {origin} | {' | '.join(f'{n:,}' for n in figures)} |")
    print(*(f"\n```text\n{case}\n```" for case in faults), sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
