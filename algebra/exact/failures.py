"""The ways in which a term can have no value, and the limits of evaluation."""

from ..errors import InputError

MAX_ENTRIES = 2_000_000  # in one matrix
MAX_BITS = 400_000  # in one numerator or denominator: about 120,000 digits
MAX_TOTAL_BITS = 400_000_000  # in one matrix


class Undefined(InputError):
    """A term has no value here. `term` is the operation that failed."""

    term: object = None

    def __str__(self) -> str:
        return self.cause if self.term is None else f"{self.term} is undefined: {self.cause}"


class Singular(Undefined):
    """A divisor is zero, or a matrix has no inverse."""


class Imprecise(Undefined):
    """A ball lies across the edge of an operation's domain. More precision may settle it."""


class NearlySingular(Imprecise):
    """A divisor's ball, or a determinant's, contains zero."""


class TooLarge(InputError):
    """A value would pass one of the limits above."""


def require_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise TooLarge(f"a matrix would have {count:,} entries, and the limit is {MAX_ENTRIES:,}")


def require_bits(bits: int, entries: int = 1) -> None:
    if bits > MAX_BITS or bits * entries > MAX_TOTAL_BITS:
        raise TooLarge(
            f"a value would pass the limit of {MAX_BITS:,} bits a number, or {MAX_TOTAL_BITS:,} a matrix"
        )
