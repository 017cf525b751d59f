"""Whatever the text, the readers return or raise InputError."""

import random
import re
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workings.algebra import Claim, InputError, Scope, Term, Unread, read_claims, to_latex, to_text
from workings.algebra.sizes import SCALAR, Shape

HERE = Path(__file__).parent
SCOPE = Scope(["A, B, Sigma: matrix(n, n)", "X: matrix(d, n)", "x, y, v: vector(n)", "a, t, lam: real"], True)
PIECE = re.compile(r"\\[A-Za-z]+|[A-Za-z]+|.", re.DOTALL)
SPELLINGS = [line.split(" ⟹ ")[0] for line in (HERE / "spellings.txt").read_text("utf-8").splitlines()]


def mutants(texts, seed, count):
    """Each is one of the texts with a few pieces lost, repeated or taken from another."""
    draw = random.Random(seed)
    cut = [pieces for text in texts if (pieces := PIECE.findall(text))]
    for _ in range(count):
        pieces = list(draw.choice(cut))
        for _ in range(draw.randint(1, 4)):
            at, other = draw.randint(0, len(pieces)), draw.choice(cut)
            start = draw.randrange(len(other))
            pieces[at : at + draw.randint(0, 2)] = other[start : start + draw.choice([0, 1, 1, 2, 9])]
        yield "".join(pieces)


def read_in_every_way(text):
    for shape, lenient in ((SCALAR, False), (Shape.of("n"), True)):
        with suppress(InputError):
            term = SCOPE.read_answer(text, shape, lenient)
            assert isinstance(term, Term)
            assert "?" not in to_text(term) + to_latex(term), text
    for read in (Scope.relations, Scope.declare):
        with suppress(InputError):
            read(SCOPE.copy(), text)


@pytest.mark.parametrize("seed", range(3))
def test_mangled_answers(seed):
    for text in mutants(SPELLINGS, seed, 1000):
        read_in_every_way(text)


def test_mangled_constructs():
    for block in (HERE / "constructs.txt").read_text("utf-8").split("\n\n")[1:]:
        lines = block.splitlines()
        scope = Scope(line for line in lines if line.startswith("let "))
        texts = [text.strip("$") for line in lines for text in line.split(" ⟹ ") if text[1:]]
        for text, read in product(mutants(texts, 0, 150), (Scope.relations, Scope.declare)):
            with suppress(InputError):
                assert "?" not in " ".join(map(str, read(scope.copy(), text))), text


@given(st.text())
def test_any_text(text):
    read_in_every_way(text)


def test_mangled_documents(cases):
    claims = (cases / "claims.claims").read_text("utf-8").split("\n\n")
    for text in mutants(claims, 0, 600):
        assert all(isinstance(found, Claim | Unread) for found in read_claims(text))
