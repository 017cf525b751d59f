import pytest

from workings.algebra import Claim, InputError, Unread, read_claims, read_file


def summary(found):
    """For each claim its line and steps, and for each unread one its line alone."""
    return [
        (item.error.place.line,) if isinstance(item, Unread) else (item.place.line, *map(str, item.steps))
        for item in found
    ]


def test_every_labelled_claim_is_read_and_prints_back(cases):
    claims = read_file(cases / "claims.claims")
    assert len(claims) == 120
    for claim in claims:
        assert isinstance(claim, Claim), claim
        (again,) = read_claims(str(claim))
        assert (again.name, again.symbols, str(again)) == (claim.name, claim.symbols, str(claim))


def test_a_bad_claim_hides_no_other():
    found = read_claims(
        "claim clash\nlet A: matrix(m, n)\nshow A*A = A\n"
        "claim undeclared\nshow A = A  # nothing carries over\n"
        "claim chain\nlet a: real\nshow 2*a = a + a\n  # so\n  = a*2\n"
        "claim typo\nshwo 1 = 1\n"
        "claim empty\n"
        "claim late\nlet a: real\nshow a = 0\ngiven a = 0\n"
    )
    assert [item.name for item in found] == ["clash", "undeclared", "chain", "typo", "empty", "late"]
    assert summary(found) == [(3,), (5,), (6, "2*a = a + a", "a + a = a*2"), (12,), (13,), (17,)]
    assert [item.error.place.column for item in found[:2]] == [7, 6]
    assert [(step.place.line, step.place.column) for step in found[2].steps] == [(8, 10), (10, 3)]


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    text, path = "claim c\nlet a: real\nshow a = a\n", tmp_path / "saved.claims"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert summary(read_file(path)) == summary(read_claims(text))


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    (tmp_path / "old.claims").write_bytes(b"claim a\n\0\x81")
    with pytest.raises(InputError, match="old.claims: this is not text"):
        read_file(tmp_path / "old.claims")
    with pytest.raises(InputError, match="none.claims: cannot read"):
        read_file(tmp_path / "none.claims")
