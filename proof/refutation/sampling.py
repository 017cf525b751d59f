"""Draws a point, then repairs it until the hypotheses hold."""

from collections.abc import Callable
from functools import cache
from random import Random

from flint import fmpq, fmpq_mat

from ...algebra.evaluation.failures import TooLarge, Undefined
from ...algebra.evaluation.matrices import (
    Entry,
    Matrix,
    add,
    dimensions,
    eye,
    is_zero,
    multiply,
    scalar,
    tabulate,
)
from ...algebra.evaluation.programs import Point
from ...algebra.sizes import ONE
from ...algebra.terms import Symbol
from .domains import Domain, Sizes
from .draws import FAMILIES, PLAIN, SMALL, Style, draw, fits, orthonormal
from .qualifiers import ORTHONORMAL, PATTERNS, meets, meets_open_conditions, pattern_basis
from .relations import ALLOWED_SIGNS, Comparer
from .solving import degree, find_root, solve_linear

MAX_UNKNOWNS = 150  # in one linear system
Recipe = tuple[Style, list[frozenset[str]]]  # a style, and a family for each free symbol


class Sampler:
    def __init__(self, domain: Domain, random: Random) -> None:
        self.domain = domain
        self.random = random
        self._recipes: list[Recipe] = []  # those that have met the hypotheses, to try at other sizes
        self._degree = cache(self._measure_degree)

    def sample(self, sizes: Sizes, style: Style) -> Point | None:
        families = [frozenset[str]()] * len(self.domain.free)
        if style.shaped:
            families = self.random.choices(FAMILIES, k=len(families))
            if self._recipes and self.random.random() < 0.4:
                style, families = self.random.choice(self._recipes)
        point = self._draw(sizes, style, families)
        if point is None or not self.domain.claim.givens:
            return point
        try:
            point = self._repair(self.domain.complete(point), style)
        except (Undefined, TooLarge):
            return None
        if point is None or not style.shaped:
            return point
        if all(value.nrows() * value.ncols() != 1 and not is_zero(value) for value in point.values.values()):
            self._recipes.append((style, families))
        return self._in_another_basis(point) or point

    def _draw(self, sizes: Sizes, style: Style, families: list[frozenset[str]]) -> Point | None:
        values: dict[str, Matrix] = {}
        for symbol, family in zip(self.domain.free, families, strict=True):
            shape = symbol.shape.at(sizes)
            qualifiers, value = symbol.qualifiers, None
            if style.shaped and self.random.random() < 0.1:
                twins = [v for v in values.values() if dimensions(v) == shape and meets(qualifiers, v)]
                value = self.random.choice(twins) if twins else None
            if value is None and family and shape != (1, 1) and fits(qualifiers | family, *shape):
                value = draw(qualifiers | family, *shape, style, self.random)
                value = value if value is not None and meets(qualifiers, value) else None
            if value is None and (value := draw(qualifiers, *shape, style, self.random)) is None:
                return None
            values[symbol.name] = value
        return Point(sizes, values)

    def _measure_degree(self, constraint: Comparer, symbol: Symbol) -> float:
        relation = constraint.relation
        return max(degree(side, symbol, self.domain.definitions) for side in (relation.left, relation.right))

    def _repair(self, point: Point, style: Style) -> Point | None:
        """Solves failing hypotheses one at a time, each for a symbol that is picked at random."""
        constraints = self.domain.constraints
        solved: set[Comparer] = set()  # these hold by construction, which balls could not confirm
        for turns_left in range(len(constraints) + 1, -1, -1):
            failing = [each for each in constraints if each not in solved and not each.surely_holds(point)]
            if not failing:
                return point if self.domain.definitions_qualify(point) else None
            target = self.random.choice(failing)
            movable = [symbol for symbol in self.domain.free if self._degree(target, symbol)]
            if not (turns_left and movable):
                break
            linear = [s for s in movable if self._degree(target, s) == 1 and not s.qualifiers & ORTHONORMAL]
            symbol = self.random.choice(linear if linear and self.random.random() < 0.9 else movable)
            value, met = self._solve(point, target, symbol, style)
            if value is None:
                break
            if meets_open_conditions(symbol.qualifiers, value) and not (style.generic and is_zero(value)):
                point = self.domain.complete(point.with_value(symbol.name, value))
                solved = {each for each in solved if not self._degree(each, symbol)} | met
        return None

    def _solve(
        self, point: Point, target: Comparer, symbol: Symbol, style: Style
    ) -> tuple[Matrix | None, set[Comparer]]:
        """A value that meets the target, and with it every equation that is linear in the symbol."""
        numbers, value = style.numbers(self.random), point.values[symbol.name]
        side = self.random.choice(sorted(ALLOWED_SIGNS[target.relation.sign]))
        margin = side * (abs(numbers(1)[0]) or 1) * fmpq(1, self.random.choice((1, 1, 16, 4096)))

        def residual(value: Matrix, equations: list[Comparer]) -> list[Entry]:
            moved = self.domain.complete(point.with_value(symbol.name, value))
            return [
                entry - (margin if each is target else 0)
                for each in equations
                for entry in each.gap(moved).entries()
            ]

        is_scalar = target.relation.left.shape.at(point.sizes) == (1, 1)
        rows, columns = dimensions(value)
        equations: list[Comparer] = []
        if symbol.qualifiers & ORTHONORMAL:
            if symbol.qualifiers & PATTERNS or rows == 1 or not is_scalar:
                return None, set()
            path = _turning(value, *self.random.sample(range(rows), 2))
        else:
            equations = [
                each
                for each in self.domain.constraints
                if (each is target or each.relation.sign == "=") and self._degree(each, symbol) == 1
            ]
            if target not in equations and not is_scalar:
                return None, set()
            if rows * columns > MAX_UNKNOWNS and not is_scalar:
                return None, set()
            basis = pattern_basis(symbol.qualifiers, rows, columns)
            basis = self.random.sample(basis, min(len(basis), MAX_UNKNOWNS))
            found = solve_linear(lambda value: residual(value, equations), value, basis, numbers)
            if found is None or target in equations:
                return found and found[0], set(equations)
            start, direction = found
            if not equations and not style.generic:
                direction = self.random.choice((start, direction, *self.random.choices(basis, k=bool(basis))))
            path = _line(start, direction)
        root = find_root(lambda t: residual(path(t), [target])[0], self.random)
        return None if root is None else path(root), {target, *equations}

    def _in_another_basis(self, point: Point) -> Point | None:
        """Most hypotheses survive a change of basis, which turns a sparse solution into a general one."""
        free, random = self.domain.free, self.random
        if not self.domain.is_rational(point) or random.random() < 0.25:
            return None
        fixed = {size for symbol in free if "diagonal" in symbol.qualifiers for size in symbol.shape} | {ONE}
        rigid, bases = random.random() < 0.5, {}
        for size in dict.fromkeys(size for symbol in free for size in symbol.shape):
            count = size.at(point.sizes)
            if size in fixed or count > 16:
                bases[size] = eye(count)
            elif rigid:
                bases[size] = orthonormal(count, count, SMALL.numbers(random), random)
            else:
                bases[size] = draw({"invertible"}, count, count, PLAIN, random) or eye(count)
        values: dict[str, fmpq_mat] = {
            s.name: bases[s.shape.rows] * point.values[s.name] * bases[s.shape.columns].inv() for s in free
        }
        return self.domain.admit(Point(point.sizes, values), free)


def _line(start: Matrix, direction: Matrix) -> Callable[[Entry], Matrix]:
    return lambda t: add(start, multiply(scalar(t), direction))


def _turning(start: Matrix, p: int, q: int) -> Callable[[Entry], Matrix]:
    """Turns two rows into each other by the angle 2·atan(t), which keeps the columns orthonormal."""

    def path(t: Entry) -> Matrix:
        cosine, sine = (1 - t * t) / (1 + t * t), 2 * t / (1 + t * t)
        turn = {(p, p): cosine, (q, q): cosine, (p, q): -sine, (q, p): sine}
        size = start.nrows()
        return multiply(tabulate(size, size, lambda i, j: turn.get((i, j), int(i == j))), start)

    return path
