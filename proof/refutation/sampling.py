"""Draws a point, then repairs it until the hypotheses hold."""

from collections.abc import Callable, Sequence
from functools import cache
from math import prod
from random import Random

from flint import fmpq

from ...algebra.exact.duals import Point, Quantity, assemble, minus, plus, times
from ...algebra.exact.failures import TooLarge, Undefined
from ...algebra.exact.matrices import (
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
from ...algebra.sizes import ONE
from ...algebra.terms import Symbol
from ...algebra.theories import PRIMITIVES
from .domains import Domain, Sizes, sides
from .draws import draw, orthonormal
from .qualifiers import ORTHONORMAL, PATTERNS, meets_open_conditions
from .ranges import is_complex
from .relations import ALLOWED_SIGNS, Comparer
from .solving import degree, find_root, solve_linear
from .structures import PLAIN_STRUCTURE, STRUCTURES, Structure
from .styles import PLAIN, SMALL, PointStyle
from .systems import enclose_root
from .unknowns import directions, draw_value

MAX_UNKNOWNS = 150  # in one linear system
MAX_EQUATIONS = 4  # in one nonlinear system
_REDRAWS = 12
Recipe = tuple[PointStyle, list[Structure]]  # a style, and a structure for each free symbol


class Sampler:
    def __init__(self, domain: Domain, random: Random) -> None:
        self.domain = domain
        self.random = random
        self._recipes: list[Recipe] = []  # those that have met the hypotheses, to try at other sizes
        self._roots: list[fmpq] = []  # 1×1 solutions: the eigenvalues of larger ones are often among them
        self._degree = cache(self._measure_degree)

    def sample(self, sizes: Sizes, style: PointStyle) -> Point | None:
        structures = [PLAIN_STRUCTURE] * len(self.domain.free)
        if style.shaped:
            structures = self.random.choices(STRUCTURES, k=len(structures))
            if self._recipes and self.random.random() < 0.4:
                style, structures = self.random.choice(self._recipes)
            elif self._roots and self.random.random() < 0.3:
                style = PointStyle(self.random.choices(self._roots, k=3), shaped=True)
        point = self._draw(sizes, style, structures)
        if point is None or not self.domain.claim.givens:
            return point
        try:
            drawn = self.domain.complete(point)
            point = self._repair(drawn, style) or self._solve_together(drawn)
        except (Undefined, TooLarge):
            return None
        if point is not None and set(sizes.values()) == {1} and self.domain.is_rational(point):
            self._roots += [point.values[symbol.name][0, 0] for symbol in self.domain.free]
        if point is None or not style.shaped:
            return point
        if all(value.nrows() * value.ncols() != 1 and not is_zero(value) for value in point.values.values()):
            self._recipes.append((style, structures))
        return self._in_another_basis(point) or point

    def _draw(self, sizes: Sizes, style: PointStyle, structures: list[Structure]) -> Point | None:
        point = Point(sizes, {})
        for symbol, structure in zip(self.domain.free, structures, strict=True):
            if (value := draw_value(symbol, point, style, structure, self.random)) is None:
                return None
            point = point.with_value(symbol.name, value)
        return point

    def _redraw(self, point: Point, target: Comparer, symbol: Symbol, style: PointStyle) -> Matrix | None:
        """Tries fresh values for one symbol, until the target holds and nothing that held is lost."""
        kept = [target, *(each for each in self.domain.constraints if each.surely_holds(point))]
        for _ in range(_REDRAWS):
            value = draw_value(symbol, point, style, self.random.choice(STRUCTURES), self.random)
            if value is not None:
                moved = self.domain.complete(point.with_value(symbol.name, value))
                if not is_zero(value) and all(each.surely_holds(moved) for each in kept):
                    return value
        return None

    def _measure_degree(self, constraint: Comparer, symbol: Symbol) -> float:
        relation = constraint.relation
        return max(degree(side, symbol, self.domain.definitions) for side in (relation.left, relation.right))

    def _repair(self, point: Point, style: PointStyle) -> Point | None:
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
            if style.shaped and self.random.random() < (0.3 if symbol in linear else 0.8):
                value, met = self._redraw(point, target, symbol, style), set()
            else:
                value, met = self._solve(point, target, symbol, style)
            if value is None:
                break
            if meets_open_conditions(symbol.qualifiers, value) and not (style.generic and is_zero(value)):
                point = self.domain.complete(point.with_value(symbol.name, value))
                solved = {each for each in solved if not self._degree(each, symbol)} | met
        return None

    def _solve(
        self, point: Point, target: Comparer, symbol: Symbol, style: PointStyle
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
            basis = directions(symbol, rows, columns)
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

    def _solve_together(self, point: Point) -> Point | None:
        """Moves as many entries as there are equations, for a small system that repairs cannot solve."""
        domain = self.domain
        equations = [each for each in domain.constraints if each.relation.sign == "="]
        count = sum(prod(each.relation.left.shape.at(point.sizes)) for each in equations)
        if not 2 <= count <= MAX_EQUATIONS or self.random.random() > 0.25 or not domain.is_rational(point):
            return None
        involved = set[str]().union(*(domain.depends_on(each.relation) for each in equations))
        movable = [s for s in domain.free if s.name in involved and not s.qualifiers & ORTHONORMAL]
        if sum(prod(s.shape.at(point.sizes)) for s in movable) > MAX_UNKNOWNS:
            return None
        moves = [(s.name, each) for s in movable for each in directions(s, *s.shape.at(point.sizes))]
        if len(moves) < count or any(is_complex(side) for side in sides(domain.claim.givens)):
            return None
        moves = self.random.sample(moves, count)

        def moved(weights: Sequence[Quantity]) -> Point:
            values = dict(point.values)
            for weight, (name, direction) in zip(weights, moves, strict=True):
                values[name] = plus(values[name], times(weight, direction))
            return domain.complete(Point(point.sizes, values))

        def system(weights: Sequence[Quantity]) -> Quantity:
            at = moved(weights)
            return assemble(1, [PRIMITIVES["vec"].exact(minus(*each.program.run(at))) for each in equations])

        if (root := enclose_root(system, count)) is None:
            return None
        found = moved([scalar(ball) for ball in root])
        fits_others = all(each.surely_holds(found) for each in domain.constraints if each not in equations)
        qualifies = all(meets_open_conditions(s.qualifiers, found.values[s.name]) for s in movable)
        return found if fits_others and qualifies and domain.definitions_qualify(found) else None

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
        turned = {
            s.name: bases[s.shape.rows] * point.values[s.name] * bases[s.shape.columns].inv() for s in free
        }
        some = {name: value for name, value in turned.items() if random.random() < 0.6}
        points = (Point(point.sizes, {**point.values, **values}) for values in (some, turned))
        return next(filter(None, (self.domain.admit(each, free) for each in points)), None)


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
