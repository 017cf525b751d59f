"""Sizes and shapes. A size is a polynomial in size names: `3`, `n`, `n + 1`, `m*n`."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import prod
from typing import NamedTuple

Monomial = tuple[str, ...]


class Size:
    """Two sizes are equal only if they agree for every value of their names."""

    __slots__ = ("monomials",)
    monomials: tuple[tuple[Monomial, int], ...]

    def __init__(self, monomials: Iterable[tuple[Monomial, int]]) -> None:
        total: Counter[Monomial] = Counter()
        for names, count in monomials:
            total[tuple(sorted(names))] += count
        kept = (pair for pair in total.items() if pair[1])
        self.monomials = tuple(sorted(kept, key=lambda pair: (-len(pair[0]), pair[0])))

    @staticmethod
    def of(size: "Size | int | str") -> "Size":
        if isinstance(size, Size):
            return size
        return Size([((size,), 1)] if isinstance(size, str) else [((), size)])

    @property
    def names(self) -> frozenset[str]:
        return frozenset(name for names, _ in self.monomials for name in names)

    @property
    def fixed(self) -> int | None:
        """The size as a number, if it has no names."""
        return None if self.names else self.at({})

    def at(self, sizes: Mapping[str, int]) -> int:
        return sum(count * prod(sizes[name] for name in names) for names, count in self.monomials)

    def __add__(self, other: "Size") -> "Size":
        return Size(self.monomials + other.monomials)

    def __mul__(self, other: "Size") -> "Size":
        return Size((a + b, i * j) for a, i in self.monomials for b, j in other.monomials)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Size) and self.monomials == other.monomials

    def __hash__(self) -> int:
        return hash(self.monomials)

    def __repr__(self) -> str:
        def spell(names: Monomial, count: int) -> str:
            return "*".join(names if names and count == 1 else (str(count), *names))

        return " + ".join(spell(*pair) for pair in self.monomials) or "0"


ONE = Size.of(1)


class Shape(NamedTuple):
    rows: Size
    columns: Size

    @staticmethod
    def of(rows: Size | int | str, columns: Size | int | str = 1) -> "Shape":
        return Shape(Size.of(rows), Size.of(columns))

    @property
    def is_scalar(self) -> bool:
        return self == SCALAR

    @property
    def is_column(self) -> bool:
        return self.columns == ONE

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns

    @property
    def transposed(self) -> "Shape":
        return Shape(self.columns, self.rows)

    def at(self, sizes: Mapping[str, int]) -> tuple[int, int]:
        return self.rows.at(sizes), self.columns.at(sizes)

    def __str__(self) -> str:
        rows, columns = (f"({size})" if len(size.monomials) > 1 else str(size) for size in self)
        return f"{rows}×{columns}"


SCALAR = Shape(ONE, ONE)
