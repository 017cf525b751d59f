"""Code is given out only after it has been run, in its own library, against the exact evaluator."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from importlib.util import find_spec
from itertools import islice
from typing import Any

import numpy as np

from ...algebra.claims import Claim, Relation
from ...algebra.errors import InputError
from ...algebra.evaluation import Value
from ...algebra.evaluation.programs import Program
from ...algebra.exact.duals import Point
from ...algebra.symbols import Factor, Index
from ...algebra.tasks import Task
from ...algebra.terms import Symbol, Term
from ...proof.refutation.hunts import Hunt
from .libraries import LIBRARIES, NoCode
from .modules import Module, axes_of, module_for

_TRIALS, _ENOUGH = 6, 3
_TOLERANCE = 1e-7  # of the largest entry. The points are small integers, so rounding is far below this.


def checked_code(task: Task, result: Term, library: str, seconds: float) -> str:
    if library not in LIBRARIES:
        raise InputError(f"code is written for {', '.join(LIBRARIES)}, not {library}")
    if find_spec(library) is None:
        raise InputError(f"code is run before it is given out, so {library} must be installed")
    module = module_for(result, task.symbols, task.name, str(task), LIBRARIES[library])
    check(module, task, result, library, seconds)
    return module.text


def check(module: Module, task: Task, result: Term, library: str, seconds: float) -> None:
    """Raises `NoCode` unless the module's function has the result's value."""
    namespace: dict[str, Any] = {}
    exec(module.text, namespace)  # our own text, in which users' names are identifiers and nothing more
    agreements = 0
    with _arrays(library) as array, np.errstate(all="ignore"):
        for point, exact in islice(_values(task, result, seconds), _TRIALS):
            arguments = [_argument(symbol, point, array) for symbol in module.symbols]
            try:
                found = namespace[module.function](*arguments, *(point.sizes[size] for size in module.sizes))
            except Exception as error:
                raise NoCode(f"the code that was written does not run in {library}: {error}") from None
            found = np.asarray(found.resolve_conj() if hasattr(found, "resolve_conj") else found)
            signs = (1, -1) if any(isinstance(part, Factor) for part in result.walk()) else (1,)
            bound = _TOLERANCE * max(1, np.abs(exact).max())
            if found.shape != exact.shape or not any(
                np.abs(found - sign * exact).max() <= bound for sign in signs
            ):
                raise NoCode("the code that was written does not agree with the exact value")
            agreements += 1
    if agreements < (_ENOUGH if result.symbols else 1):
        raise NoCode("too few values were found on which to try the code")


@contextmanager
def _arrays(library: str) -> Iterator[Callable[[Any], Any]]:
    module = import_module(library)
    with module.enable_x64(True) if library == "jax" else nullcontext():
        yield (import_module("jax.numpy") if library == "jax" else module).asarray


def _floats(matrix: Any, term: Term, point: Point) -> np.ndarray:
    values = Value(matrix, getattr(term, "stored", term.shape)).to_array()
    return values.astype(complex if term.is_complex else values.dtype).reshape(
        [size.at(point.sizes) for size in axes_of(term)]
    )


def _argument(symbol: Symbol, point: Point, array: Callable[[Any], Any]) -> Any:
    value = _floats(point.values[symbol.name], symbol, point)
    return int(value) if isinstance(symbol, Index) else array(value) if value.ndim else value.item()


def _values(task: Task, result: Term, seconds: float) -> Iterator[tuple[Point, np.ndarray]]:
    """Ordinary points that meet the hypotheses, mostly at unequal sizes, with the result's value at each."""
    claim = Claim(task.name, task.symbols, task.givens, (Relation(result, "=", result),))
    program = Program([result])
    with Hunt(claim, seconds) as hunt:
        for point in hunt.points(hunt.planner.varied(200)):
            try:
                exact = _floats(program.run(point)[0], result, point)
            except InputError:
                continue
            inputs = [np.abs(_floats(point.values[each.name], each, point)) for each in result.symbols]
            is_ordinary = all(each.max() < 100 and not ((each > 0) & (each < 0.01)).any() for each in inputs)
            if (
                is_ordinary
                and np.abs(exact).max() < 1e6
                and (len(set(point.sizes.values()) - {1}) >= min(2, len(point.sizes)))
            ):
                yield point, exact
