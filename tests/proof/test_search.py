"""The search proves true claims of every topic, and nothing false, without help from the refuter."""

import json
from pathlib import Path

import pytest

from workings.algebra.claims import Claim
from workings.algebra.documents import read_claims, read_file
from workings.proof.answers import same
from workings.proof.search import explain, find_proof, strategy

HERE = Path(__file__).parent


def claim(*lines):
    [found] = read_claims("\n".join(["claim test", *lines]))
    assert isinstance(found, Claim), found
    return found


def lines(name):
    return [
        line for line in (HERE / name).read_text(encoding="utf-8").splitlines() if line and line[0] != "#"
    ]


def provable():
    declarations = []
    for line in lines("provable.txt"):
        if line.startswith("@"):
            declarations = [
                part if part.startswith("given") else f"let {part}" for part in line[2:].split("; ")
            ]
        else:
            yield pytest.param([*declarations, f"show {line}"], id=line)


@pytest.mark.parametrize("text", list(provable()))
def test_a_true_claim_is_proved(text):
    assert find_proof(claim(*text))


@pytest.fixture
def brief(monkeypatch):
    """Less work, since a search for a proof of something false may use all that it is given."""
    monkeypatch.setattr(strategy, "WORK", strategy.WORK // 25)


def test_exactly_the_true_cases_are_proved(cases, brief):
    rows = [line.split("\t") for line in (cases / "claims.tsv").read_text(encoding="utf-8").splitlines()]
    proved = {each.name for each in read_file(cases / "claims.claims") if find_proof(each)}
    assert proved == {row[0] for row in rows if row[1] == "true"}


@pytest.mark.parametrize("line", lines("false.txt"))
def test_a_false_claim_is_not_proved(line, brief):
    assert not all(map(find_proof, claim(*line.split("; ")).split()))


def test_right_answers_are_proved_and_not_merely_tested(cases):
    rows = map(json.loads, (cases / "answers.jsonl").read_text(encoding="utf-8").splitlines())
    found = {row["id"]: same(row["key"], row["answer"], row["let"]).standing for row in rows if row["same"]}
    assert set(found.values()) == {"proved"}


def test_contradictory_hypotheses_prove_nothing():
    assert find_proof(claim("let x, y: real", "given x = 1", "given x = 2", "show y = 3")) is None


@pytest.mark.parametrize("goal", ["(x + y + z + 1)^500 = 0", "(A + B)^40 = A"])
def test_huge_expansions_are_given_up(goal):
    assert find_proof(claim("let x, y, z: real", "let A, B: matrix(n, n)", f"show {goal}")) is None


def test_an_explanation_gives_each_step_with_its_reason():
    theorem = find_proof(claim("let A: matrix(m, n)", "given A'*A = 0", "show A = 0"))
    first, *_, last_step, conclusion = explain(theorem)
    assert first.startswith("(1) A'*A = zeros(n, n)") and "given" in first
    assert "A = zeros(m, n)" in last_step and "sum of squares" in last_step
    assert conclusion.startswith("So A = 0")
