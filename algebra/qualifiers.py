"""What several qualifiers say together."""

from collections.abc import Set
from functools import cache, lru_cache

from .records.operations import Qualifier
from .theories import QUALIFIERS


def implied(qualifiers: Set[str]) -> tuple[Qualifier, ...]:
    """The records of these qualifiers, each after those that it implies."""
    return _implied(frozenset(qualifiers))


@cache
def _implied(names: frozenset[str]) -> tuple[Qualifier, ...]:
    records = (QUALIFIERS[name] for name in sorted(names))
    found = dict.fromkeys(each for r in records for each in (*_implied(frozenset(r.implies)), r))
    if QUALIFIERS["complex"] in found and "symmetric" not in names:  # complex and psd is Hermitian
        return tuple(dict.fromkeys(QUALIFIERS["hermitian"] if r.name == "symmetric" else r for r in found))
    return tuple(found)


def implying(name: str) -> frozenset[str]:
    """This qualifier, and all that imply it."""
    return frozenset(other for other in QUALIFIERS if QUALIFIERS[name] in implied({other}))


@lru_cache(maxsize=256)
def pattern(qualifiers: frozenset[str], rows: int, columns: int) -> list[tuple[int, int, int]]:
    """For each entry, row by row, (factor, i, j): it is the free entry (i, j) times 1, -1 or 0."""
    records = implied(qualifiers)
    mirrors = [each.mirror for each in records if each.mirror]
    gaps = [each.vanishes for each in records if each.vanishes]

    def source(i: int, j: int) -> tuple[int, int, int]:
        if len(set(mirrors)) > 1 or any(gap(i, j) or (mirrors and gap(j, i)) for gap in gaps):
            return 0, i, j
        return (mirrors[0], j, i) if mirrors and j < i else (1, i, j)

    return [source(i, j) for i in range(rows) for j in range(columns)]
