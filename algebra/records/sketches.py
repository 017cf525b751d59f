"""Definitions are written as Python: `(x + y + op.abs(x - y)) / 2`. `Term.unfolded` makes terms of them."""

from collections.abc import Callable
from fractions import Fraction

from ..sizes import Shape, Size


class Sketch:
    """An operation on its parts, the name of a constant, `row` or `column` for a block, or an `Argument`."""

    def __init__(self, head: str, *parts: "SketchPart") -> None:
        self.head, self.parts = head, parts

    def __add__(self, other: "SketchPart") -> "Sketch":
        return Sketch("add", self, other)

    def __radd__(self, other: int) -> "Sketch":
        return Sketch("add", other, self)

    def __sub__(self, other: "SketchPart") -> "Sketch":
        return Sketch("sub", self, other)

    def __neg__(self) -> "Sketch":
        return Sketch("neg", self)

    def __mul__(self, other: "SketchPart") -> "Sketch":
        return Sketch("mul", self, other)

    def __rmul__(self, other: int) -> "Sketch":
        return Sketch("mul", other, self)

    def __truediv__(self, other: "SketchPart") -> "Sketch":
        return Sketch("div", self, other)

    def __rtruediv__(self, other: int) -> "Sketch":
        return Sketch("div", other, self)

    def __pow__(self, other: "SketchPart") -> "Sketch":
        return Sketch("pow", self, other)


class Argument(Sketch):
    """What a definition may know of an argument. `value` is None unless it is a plain number."""

    def __init__(self, position: int, shape: Shape, is_complex: bool, value: Fraction | None) -> None:
        super().__init__("argument")
        self.position, self.shape, self.is_complex, self.value = position, shape, is_complex, value


SketchPart = Sketch | Size | int


class _Operations:
    def __getattr__(self, name: str) -> Callable[..., Sketch]:
        return lambda *parts: Sketch(name, *parts)


op = _Operations()
