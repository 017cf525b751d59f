"""How far a result is from right, and how far it may be.

The tolerance is a multiple of what rounding the arguments does to the exact answer. So it belongs to the
problem, and not to any way of writing it. It takes several exact evaluations, and is worked out only for
a result that is not plainly right.
"""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...algebra.claims import Relation
from ...algebra.symbols import Index
from ...algebra.terms import Symbol, Term
from ..comparing import AGREES, IS_REAL, Malformed, Measure, aligned, conformed, entry_measure
from ..exactly import axes, exactly, sizes_of
from ..floats import in_floats
from ..precisions import BREAKDOWN, DOUBLE, Precision
from .givens import NO_VALUE, Values, gaps_of, hold
from .minimising import better_result
from .qualifiers import Gap, all_of, gaps, members, patterned
from .specifications import Specification

SHAKES = 4
JOLT = 0.25  # a change of the arguments that is large


class Conditioning(NamedTuple):
    moves: np.ndarray  # how far rounding the arguments moves each entry
    noise: float  # the most that any is moved, or that any method must be allowed
    is_ill_posed: bool


class Instance:
    """A specification at one input. Raises one of NO_VALUE where there is no answer in floats."""

    def __init__(self, specification: Specification, arguments: Values, precision: Precision) -> None:
        self.specification, self.arguments, self.precision = specification, arguments, precision
        self.sizes = specification.sizes(arguments)
        self.answers = {term: exactly(term, arguments, self.sizes) for term in specification.formulas}
        if not all(map(precision.holds, self.answers.values())):
            raise OverflowError
        if specification.up_to == "scale" and not all(map(np.any, self.answers.values())):
            raise ZeroDivisionError
        self._conditioning: dict[Term, Conditioning] = {}
        self._measured: tuple[bytes, list[Measure]] = b"", []

    @property
    def expected(self) -> Any:
        """The answer, if formulas give all of it."""
        if formula := self.specification.formula:
            return self.answers[formula]
        known = {result: self.answers[term] for result, term in self.specification.solved.values()}
        parts = tuple(known.get(result) for result in self.specification.results)
        return None if any(part is None for part in parts) else parts[0] if len(parts) == 1 else parts

    @cached_property
    def is_ill_posed(self) -> bool:
        """Rounding the arguments could spoil the answer or a hypothesis, so nothing can be asked here."""
        specification = self.specification
        sides = (side for each in specification.properties for side in (each.left, each.right))
        parts = [part for side in sides for part in _known_parts(specification, side)]
        return not self._has_firm_givens() or any(
            self.conditioning(term).is_ill_posed for term in dict.fromkeys([*self.answers, *parts])
        )

    def measures(self, got: Any) -> list[Measure]:
        """Raises Malformed. Those of the last result are kept, since the judge comes back to it."""
        if (key := pickle.dumps(got)) != self._measured[0]:
            measures: list[Measure] = []
            for measure in self._measures(got):
                measures.append(measure)
                if not measure.is_met:
                    break
            self._measured = key, measures
        return self._measured[1]

    def _measures(self, got: Any) -> Iterator[Measure]:
        specification, imaginary = self.specification, []
        if formula := specification.formula:
            yield self._against(AGREES, formula, conformed(got, self.answers[formula], imaginary))
        else:
            results = self._results(got, imaginary)
            if all(np.isfinite(part).all() for part in results.values()):
                for measure in self._of_results({**self.arguments, **results}):
                    is_hard = measure.is_hard or (not measure.is_met and self._condition > 100)
                    yield measure._replace(is_hard=is_hard)
            else:
                yield Measure("is finite", np.nan, 0)
        if imaginary:
            yield Measure(IS_REAL, max(imaginary), self.precision.least)

    def _results(self, got: Any, imaginary: list[float]) -> dict[str, np.ndarray]:
        results = self.specification.results
        if len(results) == 1:
            got = [got]
        elif isinstance(got, dict):  # a named tuple arrives as one too
            got = [got[r.name] for r in results] if all(r.name in got for r in results) else [*got.values()]
        if not (isinstance(got, list) or np.ndim(got)) or len(got) != len(results):
            raise Malformed(f"does not return the {len(results)} parts {', '.join(r.name for r in results)}")
        arrays = {r.name: part for r, part in zip(results, got, strict=True) if isinstance(part, np.ndarray)}
        sizes = {name: 1 for r in results for name in r.size_names} | sizes_of(results, arrays) | self.sizes
        forms = (
            np.ones([size.at(sizes) for size in axes(r)], complex if r.is_complex else float) for r in results
        )
        parts = zip(results, got, forms, strict=True)
        return {r.name: conformed(part, form, imaginary) + 0 * form for r, part, form in parts}

    def _of_results(self, values: dict[str, Any]) -> Iterator[Measure]:
        specification, least = self.specification, self.precision.least
        for result in specification.results:
            has, value = result.qualifiers, values[result.name]
            if has - {"complex"}:
                found = [gap for member in members(result, value) for gap in gaps(has, member)]
                error = max(gap.excess / (gap.size or 1) for gap in found)
                yield Measure(f"{result.name} is {' and '.join(sorted(has))}", error, least)
        for relation in specification.properties:
            if solved := specification.solved.get(relation):
                yield self._against(str(relation), solved[1], values[solved[0].name])
            else:
                yield self._of_relation(relation, values)
        if specification.objective:
            yield self._of_objective(specification.objective, values)

    def _against(self, name: str, term: Term, got: np.ndarray) -> Measure:
        precision, expected = self.precision, self.answers[term]
        got = aligned(got, expected, self.specification.up_to)
        size = float(np.abs(expected).max())
        errors = np.abs(got - expected)
        least = max(precision.least * size, precision.tiny)
        plain = entry_measure(name, errors, expected, least, precision.eps * size, 0 * errors)
        if plain.is_met or not np.isfinite(plain.error):
            return plain
        moves, noise, _ = self.conditioning(term)
        tolerance = max(least, precision.margin * noise)
        found = entry_measure(name, errors, expected, tolerance, noise, precision.margin * moves)
        return found._replace(is_hard=noise > 1e4 * precision.eps * (size or np.inf))

    def conditioning(self, term: Term) -> Conditioning:
        if term not in self._conditioning:
            try:
                self._conditioning[term] = self._conditioned(term)
            except NO_VALUE:  # the edge of the formula's domain is within rounding
                self._conditioning[term] = Conditioning(np.array(np.inf), np.inf, True)
        return self._conditioning[term]

    def _conditioned(self, term: Term) -> Conditioning:
        specification, precision, rng = self.specification, self.precision, np.random.default_rng(0)
        expected = self.answers[term] if term in self.answers else exactly(term, self.arguments, self.sizes)
        size = float(np.abs(expected).max())

        def moved(evaluate: Callable[..., np.ndarray], by: float) -> np.ndarray:
            value = evaluate(term, _shaken(specification.arguments, self.arguments, by, rng), self.sizes)
            return np.abs(aligned(value.reshape(expected.shape), expected, specification.up_to) - expected)

        moves = np.max([moved(exactly, 2 * precision.eps) for _ in range(SHAKES)], axis=0)
        # An answer that is small by cancellation, or because a function saturates, is still computed from
        # numbers of an ordinary size. Milder arguments show that size.
        reach = mild = 0.0
        with suppress(*NO_VALUE):
            reach = float(moved(exactly, JOLT).max())
        with suppress(*NO_VALUE):
            mild = float(np.abs(exactly(term, _milder(specification, self.arguments), self.sizes)).max())
        if precision.margin * moves.max() > BREAKDOWN * max(size, reach, precision.tiny):
            # Small whole numbers may well lie exactly at a jump, as where a pseudo-inverse loses rank.
            is_whole = precision is DOUBLE and all(np.all(a == np.round(a)) for a in self.arguments.values())
            shakes = (moved(in_floats, precision.eps / 2).max() for _ in range(SHAKES))
            if not (is_whole and all(shake <= precision.least * size / 100 for shake in shakes)):
                return Conditioning(moves, np.inf, True)
            moves = 0 * moves
        ordinary = max(size, min(1.0, max(reach, mild)))
        return Conditioning(moves, float(moves.max()) + precision.eps * self._condition * ordinary, False)

    @cached_property
    def _condition(self) -> float:
        """A matrix may be solved with, even where the answer does not depend on it as much as that does."""
        found = [
            np.linalg.cond(members(symbol, self.arguments[symbol.name])).max()
            for symbol in self.specification.eliminated
        ]
        singular = 0.1 / DOUBLE.eps
        return max([1.0, *((each if each < singular else self.precision.condition) / 10 for each in found)])

    def _has_firm_givens(self) -> bool:
        """What must be positive, or not zero, is so by more than rounding."""
        specification, precision, rng = self.specification, self.precision, np.random.default_rng(0)
        shaken = _shaken(specification.arguments, self.arguments, precision.margin * precision.eps, rng)
        try:
            pairs = [
                pair
                for given in specification.givens
                for pair in zip(
                    *(gaps_of(given, at, self.sizes, exactly) for at in (self.arguments, shaken)), strict=True
                )
            ]
        except NO_VALUE:
            return False
        return all(
            np.abs(one.value - other.value).max() < np.abs(one.value).max() / 2 and not one.excess
            for one, other in pairs
            if one.sign in ("<", "!=")
        )

    def _of_relation(self, relation: Relation, values: dict[str, Any]) -> Measure:
        """It must hold for arguments and results that are within rounding of these: a backward error."""
        precision, sizes = self.precision, self.specification.sizes(values)

        def at(values: Values) -> list[Gap]:
            return gaps_of(relation, values, sizes, exactly)

        try:
            found = at(values)
        except NO_VALUE:
            return Measure(str(relation), np.inf, 0)
        size = max((gap.size for gap in found), default=0)
        error, tolerance = max((gap.excess for gap in found), default=0), precision.least * size
        if error > tolerance:
            noise = 0.0
            for shaken in self._near(values, 2 * precision.eps):
                with suppress(*NO_VALUE):
                    pairs = zip(at(shaken), found, strict=True)
                    noise = max(noise, *(np.abs(a.value - b.value).max() for a, b in pairs))
            tolerance = max(tolerance, precision.margin * noise, precision.tiny)
        return Measure(str(relation), error / (size or 1), tolerance / (size or 1))

    def _of_objective(self, objective: Term, values: dict[str, Any]) -> Measure:
        specification, precision, name = self.specification, self.precision, f"minimises {objective}"
        sizes = specification.sizes(values)

        def cost(values: Values) -> float:
            return float(exactly(objective, values, sizes).real)

        try:
            if (better := better_result(specification, values, sizes, precision.least)) is None:
                cost(values)
                return Measure(name, 0, precision.least)
            own, least = cost(values), cost(better)
        except NO_VALUE:
            return Measure(name, np.inf, 0)
        if not hold(specification.properties, better, sizes, DOUBLE.eps):
            return Measure(name, 0, precision.least)
        noise = reach = 0.0
        with suppress(*NO_VALUE):
            reach = abs(cost(_shaken(specification.results, better, JOLT, np.random.default_rng(0))) - least)
            noise = max(abs(cost(at) - least) for at in self._near(better, 2 * precision.eps))
        size = max(abs(own), abs(least), reach) or 1
        tolerance = max(precision.least, precision.margin * noise / size)
        return Measure(name, max(own - least, 0) / size, tolerance, better=better)

    def _near(self, values: Values, by: float) -> Iterator[dict[str, Any]]:
        symbols, rng = (*self.specification.arguments, *self.specification.results), np.random.default_rng(0)
        return (_shaken(symbols, values, by, rng) for _ in range(SHAKES))


def _known_parts(specification: Specification, term: Term) -> Iterator[Term]:
    """The largest parts of a term that depend on the arguments alone."""
    if specification.is_about_results(term) or term.loose:
        for part in term.parts:
            yield from _known_parts(specification, part)
    elif term.parts and term.symbols:
        yield term


def _shaken(symbols: Sequence[Symbol], values: Values, by: float, rng: np.random.Generator) -> dict[str, Any]:
    """Each entry moves in proportion to the largest of its array, as stable methods let it."""
    shaken = dict(values)
    for symbol in (symbol for symbol in symbols if not isinstance(symbol, Index)):
        has, stack = symbol.qualifiers, members(symbol, values[symbol.name])
        moves = rng.uniform(0.5, 1, stack.shape) * rng.choice([-by, by], stack.shape)
        if np.iscomplexobj(stack):
            moves = moves + 1j * rng.uniform(-by, by, stack.shape)
        if "psd" in all_of(has):
            moves = moves @ moves.conj().swapaxes(1, 2) / (by * stack.shape[1])
        moves = moves.real * stack if "positive" in has else moves * np.abs(stack).max()
        moved = [patterned(has, member) for member in stack + moves]
        shaken[symbol.name] = np.reshape(moved, np.shape(values[symbol.name]))
    return shaken


def _milder(specification: Specification, values: Values) -> dict[str, Any]:
    numbers = (symbol.name for symbol in specification.arguments if not isinstance(symbol, Index))
    return {**values, **{name: values[name] / max(1, np.abs(values[name]).max()) for name in numbers}}
