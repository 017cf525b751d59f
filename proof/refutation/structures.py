"""Structure that a shaped point adds to a matrix, beyond what was declared. Many claims fail only there."""

from collections.abc import Callable, Sequence
from random import Random

from ...algebra.exact.matrices import Matrix, dimensions, multiply, tabulate, zeros

Fresh = Callable[[int, int], Matrix]  # a random matrix of this size, real or complex as the symbol is


def permutation(rows: int, columns: int, random: Random, signs: Sequence[int] = (1,)) -> Matrix:
    result = zeros(rows, columns)
    for j, i in enumerate(random.sample(range(rows), min(rows, columns))):
        result[i, j] = random.choice(signs)
    return result


def _nilpotent(a: Matrix, fresh: Fresh, random: Random) -> Matrix:
    gap = random.choice((1, (a.nrows() + 1) // 2))
    return tabulate(*dimensions(a), lambda i, j: a[i, j] if j - i >= gap else 0)


def _thin(a: Matrix, fresh: Fresh, random: Random) -> Matrix:
    rows, columns = dimensions(a)
    inner = random.randint(1, max(1, min(rows, columns) - 1))
    return multiply(fresh(rows, inner), fresh(inner, columns))


# Each makes a matrix with the structure out of a random one.
BUILDERS: dict[str, Callable[[Matrix, Fresh, Random], Matrix]] = {
    "nilpotent": _nilpotent,
    "thin": _thin,
    "permutation": lambda a, _, random: permutation(*dimensions(a), random),
    "multiple": lambda a, *_: tabulate(*dimensions(a), lambda i, j: a[0, 0] if i == j else 0),
}

Structure = frozenset[str]  # qualifiers, a key of BUILDERS, or "tied" for a repeated spectrum
PLAIN_STRUCTURE: Structure = frozenset()
STRUCTURES: tuple[Structure, ...] = (
    *([PLAIN_STRUCTURE] * 2),
    *map(frozenset, (["diagonal"], ["diagonal"], ["diagonal"], ["symmetric"], ["skew"], ["posdef"])),
    *map(frozenset, (["orthonormal"], ["orthonormal"], ["orthonormal", "skew"])),
    *(frozenset([name]) for name in BUILDERS),
    *map(frozenset, (["tied"], ["tied"])),
)
