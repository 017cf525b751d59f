"""Shape rules, written as patterns such as `m×k, k×n -> m×n`, so that they can be checked or unified."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from .errors import ShapeError
from .sizes import Shape, Size


class Signature(NamedTuple):
    """Each size of an argument is one letter or a number. Those of the result may be products."""

    arguments: tuple[Shape, ...]
    result: Shape

    def renamed(self, fresh: Callable[[], Size]) -> "Signature":
        """With a fresh unknown for each letter, to be unified with the shapes at hand."""
        letters = sorted({name for shape in self.arguments for size in shape for name in size.names})
        unknowns = {letter: fresh() for letter in letters}
        arguments = tuple(shape.substituted(unknowns) for shape in self.arguments)
        return Signature(arguments, self.result.substituted(unknowns))

    def match(self, shapes: tuple[Shape, ...]) -> Shape | None:
        """The shape of the result, if the arguments fit."""
        letters: dict[str, Size] = {}
        for pattern, shape in zip(self.arguments, shapes, strict=True):
            for wanted, size in zip(pattern, shape, strict=True):
                if size != (wanted if wanted.fixed else letters.setdefault(str(wanted), size)):
                    return None
        return self.result.substituted(letters)


class ShapeRule:
    """The first signature that fits gives the result. `need` says what is wrong if none does."""

    def __init__(self, *signatures: str, need: str = "") -> None:
        self.signatures = tuple(map(_signature, signatures))
        self.need = need

    @lru_cache(maxsize=4096)  # noqa: B019 (rules live as long as the process)
    def __call__(self, *shapes: Shape) -> Shape:
        for signature in self.signatures:
            if result := signature.match(shapes):
                return result
        raise ShapeError(self.need)


def _signature(text: str) -> Signature:
    arguments, result = text.split(" -> ")
    return Signature(tuple(map(_shape, arguments.split(", "))), _shape(result))


def _shape(text: str) -> Shape:
    sizes = text.split("×")
    return Shape(*(Size.of(int(size)) if size.isdigit() else Size([(tuple(size), 1)]) for size in sizes))


UNCHANGED = ShapeRule("m×n -> m×n")
ENTRYWISE = ShapeRule("m×n, m×n -> m×n", need="needs equal shapes")
TO_REAL = ShapeRule("m×n -> 1×1")
OF_REAL = ShapeRule("1×1 -> 1×1", need="needs a real")
OF_TWO_REALS = ShapeRule("1×1, 1×1 -> 1×1", need="needs two reals")
