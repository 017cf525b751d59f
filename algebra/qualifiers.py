"""What several qualifiers say together."""

from collections.abc import Callable, Set
from functools import cache
from typing import Any

from .records.operations import Qualifier
from .theories import QUALIFIERS

Entries = Callable[[int, int], Any]


def implied(qualifiers: Set[str]) -> tuple[Qualifier, ...]:
    """The records of these qualifiers, each after those that it implies."""
    return _implied(frozenset(qualifiers))


@cache
def _implied(names: frozenset[str]) -> tuple[Qualifier, ...]:
    records = (QUALIFIERS[name] for name in sorted(names))
    return tuple(dict.fromkeys(each for r in records for each in (*_implied(frozenset(r.implies)), r)))


def implying(name: str) -> frozenset[str]:
    """This qualifier, and all that imply it."""
    return frozenset(other for other in QUALIFIERS if QUALIFIERS[name] in implied({other}))


def patterned(qualifiers: Set[str], entry: Entries) -> Entries:
    """The entries of a matrix with the qualifiers' pattern. Where that leaves one free, it is `entry`'s."""
    records = implied(qualifiers)
    mirrors = [each.mirror for each in records if each.mirror]
    gaps = [each.vanishes for each in records if each.vanishes]

    def with_pattern(i: int, j: int) -> Any:
        if len(set(mirrors)) > 1 or any(gap(i, j) or (mirrors and gap(j, i)) for gap in gaps):
            return 0
        return mirrors[0] * entry(j, i) if mirrors and j < i else entry(i, j)

    return with_pattern
