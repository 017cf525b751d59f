"""How the entries of a point are drawn: from a few small numbers, or generically at some scale."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from flint import fmpq

EntryDraw = Callable[[int], list[int] | list[fmpq]]  # so many random entries
_GRAIN = 2**24  # generic entries are multiples of its reciprocal


class PointStyle(NamedTuple):
    """How the entries of a point are drawn.

    A generic point lies on no special set, except by a chance of about one in ten million.
    A shaped point gives its matrices more structure than was declared.
    """

    alphabet: Sequence[int | fmpq] = ()  # the entries, or for a generic point their centres
    scales: Sequence[int | fmpq] = ()  # how far a generic point's entries stray: one for each symbol
    shaped: bool = False

    @property
    def generic(self) -> bool:
        return bool(self.scales)

    def numbers(self, random: Random) -> EntryDraw:
        if not self.generic:
            return lambda count: random.choices(self.alphabet, k=count)  # pyright: ignore[reportReturnType]
        step = fmpq(1, _GRAIN) * random.choice(self.scales)
        return lambda count: [
            centre + step * (2 * random.getrandbits(25) + 1 - 2 * _GRAIN)
            for centre in random.choices(self.alphabet or [0], k=count)
        ]


PLAIN = PointStyle([n for n in range(-9, 10) if n])
SMALL = PointStyle([0, 1, 1, -1, 2])
BITS = PointStyle([0, 1])
GENERIC = PointStyle(scales=[1, 2])
FAR = PointStyle(scales=[fmpq(1, 10**9), fmpq(1, 1000), fmpq(1, 8), 1, 1, 8, 100, 10**4, 10**9])
SHAPED = [
    PointStyle(alphabet, shaped=True)
    for alphabet in ([0, 1], [0, 1, 1], [1, -1], [0, 0, 1, -1], [1, 2, 3], SMALL.alphabet, PLAIN.alphabet)
]
