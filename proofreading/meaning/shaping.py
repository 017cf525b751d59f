"""Gives an expression its shapes, under one choice of what its names are."""

from collections.abc import Hashable
from fractions import Fraction
from functools import reduce

from ...algebra.errors import ShapeError, Unreadable
from ...algebra.indexed import fresh_index
from ...algebra.sizes import ONE, Shape, Size
from ...algebra.terms import Number, number
from .expressions import Expression, Letter
from .naming import Names
from .problems import is_index
from .sketches import Sketch, exact, kind_of

ROUNDED = "its decimals may be rounded"
LENIENT = "lenient"  # the choice that lets a real stand after a matrix
_MOST_PARTS = 4_000  # of a problem, with its definitions written out
_OF_REALS = ("sin", "cos", "tan", "sec", "csc", "cot", "sinh", "cosh", "exp", "log", "sqrt", "arctan")
_OF_ARRAYS = ("tr", "det", "rank", "vec", "inner", "skew", "softmax")


class Clash(ShapeError):
    """`choices` are those that were met in the part that does not fit."""

    choices: list[Hashable]


class Shaper(Names):
    _parts = 0

    def sketch(self, expression: Expression) -> Sketch:
        self._parts, start = self._parts + 1, len(self.consulted)
        if self._parts > _MOST_PARTS:
            raise Unreadable("it is too long, with its definitions written out")
        try:
            return self.rule(expression)
        except Clash as clash:
            clash.choices += self.consulted[start:] * (expression.head == "use")  # those of its arguments
            raise
        except ShapeError as error:
            clash = Clash(error.cause)
            clash.choices = self.consulted[start:] + ["range"] * ("range" in self.options)
            raise clash from None

    def kind_of(self, sketch: Sketch) -> str:
        return kind_of(self.sizes.shape(sketch))

    def need(self, fits: object) -> None:
        if not fits:
            raise ShapeError("no shapes fit it")

    def rule(self, expression: Expression) -> Sketch:
        head, parts, label = expression
        if head == "name":
            return self.name(label)
        if head == "number":
            self.doubts += [ROUNDED] * (
                "." in label and len(label.partition(".")[2]) > 1 or label[-2:-1] == "."
            )
            if not label.replace(".", "").isdigit() or len(label) > 100:
                raise Unreadable(f"cannot read the number {label}")
            return exact(Number(Fraction(label), label if "." in label else None))
        if head == "ones":
            return Sketch("ones", self.shape("vector"))
        if head == "loop":
            return self._loop(expression)
        if head == "product":
            return self._product(parts)
        if head == "unknown":
            raise Unreadable("the range of this sum or product is not read")
        return self.operation(expression, [self.sketch(part) for part in parts])

    def operation(self, expression: Expression, parts: list[Sketch]) -> Sketch:
        (head, written, label), apply = expression, self.sizes.apply
        first, kinds = parts[0], [self.kind_of(part) for part in parts]
        match head:
            case "doubt":
                self.doubts.append(label)
                return first
            case "add" | "sub" | "equal":
                left, right = self._loose(first), self._loose(parts[1])
                self.sizes.alike(left.shape, right.shape)
                return Sketch(head, left.shape, (left, right))
            case "transpose":
                self.need(kinds != ["real"] or written[0].has("transpose", "number", "slope"))
            case "pow":
                is_whole = not written[1].letters and not written[1].has("div") and "." not in str(written[1])
                self.need(kinds[0] == "real" or is_whole or written[1].head == "name")
            case "norm":
                return self._norm(first, label)
            case "bars":
                self.doubts += ["bars may be a determinant or a norm"] * (kinds == ["matrix"])
                return apply({"real": "abs", "matrix": "det"}.get(kinds[0], "norm"), first)
            case "diag":
                return apply("diagonal" if kinds == ["matrix"] else "diag", first)
            case "at":
                if not all(map(is_index, label)):
                    raise Unreadable("this subscript is read only where every name is declared")
                return self.entry(first, label)
            case "matrix":
                return self._block(parts, label)
            case "list":
                return self._list(parts, kinds)
            case "dot" | "star" | "times":
                return self._signed(expression, parts, kinds)
            case "hadamard" | "kron":
                self.need("real" not in kinds)
                self.doubts.append("its sign may have another meaning")
            case _ if head in _OF_REALS:
                self.need(kinds == ["real"])
                is_of_number = written[0].head == "number" and head not in ("sqrt", "exp")
                self.doubts += ["a logarithm has several bases, and an angle several units"] * is_of_number
            case _ if head in _OF_ARRAYS:
                self.need("real" not in kinds or (head == "tr" and written[0].has("transpose")))
        return apply(head, *parts)

    def _loose(self, sketch: Sketch) -> Sketch:
        """A bare 0 may have any shape."""
        if sketch.label != number(0):
            return sketch
        return Sketch("zero", Shape(self.sizes.unknown(True), self.sizes.unknown(True)))

    def _norm(self, inside: Sketch, order: str) -> Sketch:
        kind = self.kind_of(inside)
        self.need(kind != "real")
        if order in ("fro", "F") or (order == "2" and kind != "matrix"):
            self.doubts += ["a matrix has several norms"] * (kind == "matrix")
            return self.sizes.apply("norm", inside)
        if order == "2":
            return self.sizes.apply("norm2", inside)
        raise Unreadable(f"the norm {order} is read only where every name is declared")

    def _block(self, entries: list[Sketch], width: int) -> Sketch:
        entries = list(map(self._loose, entries))
        heights, widths = (
            [each.shape.rows for each in entries[::width]],
            [each.shape.columns for each in entries[:width]],
        )
        for index, entry in enumerate(entries):
            self.sizes.alike(entry.shape, Shape(heights[index // width], widths[index % width]))
        for size in (*heights, *widths):
            if self.sizes.is_open(size):
                self.sizes.equate(size, ONE)
        return Sketch("block", Shape(sum(heights, Size(())), sum(widths, Size(()))), tuple(entries), width)

    def _list(self, parts: list[Sketch], kinds: list[str]) -> Sketch:
        self.doubts.append("a list in brackets may be a row, a column or a product")
        if kinds == ["vector", "vector"]:
            return self.sizes.apply("inner", *parts)
        self.need(set(kinds) == {"real"} and parts[2:])
        return self._block(parts, len(parts) if self.choose("list", {"column": 0, "row": 1}) == "row" else 1)

    def _signed(self, expression: Expression, parts: list[Sketch], kinds: list[str]) -> Sketch:
        head, written, _ = expression
        is_numeric = not all(each.letters for each in written)
        if kinds == ["vector", "vector"] and head != "star":
            return self.sizes.apply("inner" if head == "dot" else "cross", *parts)
        if head == "star" and not is_numeric:
            raise Unreadable("this * could be a product or a convolution")
        if head == "times" and not is_numeric:  # a cross product, unless these are surely reals
            self.need(kinds == ["real", "real"] and not any(map(self.is_unsure_real, written, parts)))
            self.doubts.append("its sign may have another meaning")
        return self._product(written, parts)

    def _product(self, factors: tuple[Expression, ...], parts: list[Sketch] | None = None) -> Sketch:
        """No name is taken for a real just so that factors commute, or so that a slip fits."""
        parts = parts or [self.sketch(factor) for factor in factors]
        symbolic = sum(bool(factor.letters) for factor in factors)
        for index, (factor, part) in enumerate(zip(factors, parts, strict=True)):
            inner = (factor.parts[0], part.parts[0]) if factor.head == part.head == "pow" else (factor, part)
            if symbolic > 1 and self.is_unsure_real(*inner):
                follows_matrix = any(self.kind_of(each) in ("matrix", "row") for each in parts[:index])
                follows_matrix |= index > 0 and factors[index - 1].head == "transpose"
                self.need(not inner[0].label.is_capital and (not follows_matrix or LENIENT in self.choices))
        waiting = parts[::-1]
        found = waiting.pop()
        while waiting:
            right = waiting.pop()
            if self.kind_of(found) in ("matrix", "row") and self.kind_of(right) == "row":  # as in A x^T y
                while waiting and self.kind_of(right) == "row":
                    right = self.sizes.apply("mul", right, waiting.pop())
            found = self.sizes.apply("mul", found, right)
        return found

    def _loop(self, expression: Expression) -> Sketch:
        (body, *ends), (kind, item) = expression.parts, expression.label
        start = ends[0].label if ends[1:] else "1"
        if start not in ("0", "1"):
            raise Unreadable(
                "a range that starts elsewhere than at 0 or 1 is read only where names are declared"
            )
        values = self._end(ends[-1]) + Size.of(int(start == "0")) if ends else self._range(item)
        if any(times < 0 for _, times in values.monomials) or not values.monomials:
            raise Unreadable("the range of this sum or product is not read")
        self.doubts += ["a sum may run over other values"] * (start == "0")
        index = fresh_index(item.replace("'", "p"), (each.label.name for each, _ in self.indices.values()))
        outer, position = self.indices, exact(index)
        self.indices = {**outer, item: (position, values)}
        value = position if start == "1" else Sketch("sub", parts=(position, exact(number(1))))
        with self.binding({Letter(item): value}):
            inside = self.sketch(body)
        self.indices = outer
        self.need(kind == "sum" or self.kind_of(inside) == "real")
        return Sketch(
            "loop", Shape(values, ONE) if kind == "table" else inside.shape, (inside,), (kind, index, values)
        )

    def _range(self, item: str) -> Size:
        """Sums with no ends run over the same values if they have the same index: those up to a lone n."""
        counts = [
            each
            for each in "nNm"
            if Letter(each) in self.problem.letters and each not in self.problem.indices
        ]
        is_lone = (
            len(counts) == len(self.problem.indices) == 1
            and Letter(counts[0]) not in self.problem.definitions
        )
        if is_lone and self.choose("range", {"counted": 0, "free": 0.2}) == "counted":
            return self.sizes.named(self.spell(Letter(counts[0]), counts[0]))
        return self.unknowns.setdefault(("range", item), Sketch("range", self.shape("vector"))).shape.rows

    def _end(self, end: Expression) -> Size:
        if end.head in ("add", "sub"):
            first, second = map(self._end, end.parts)
            return first + second * Size.of(1 if end.head == "add" else -1)
        if end.head == "product":
            return reduce(Size.__mul__, map(self._end, end.parts))
        if end.head == "number" and end.label.isdigit() and int(end.label) < 100:
            return Size.of(int(end.label))
        if (
            end.head != "name"
            or end.label in self.bound
            or not self.indices.keys().isdisjoint(end.label.scripts)
        ):
            raise Unreadable("the range of this sum or product is not read")
        return self.sizes.named(self.spell(end.label, end.label.spelling))
