"""Several cases as one call, stacked on a first axis."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from ..algebra.errors import InputError
from .cases import Case, drawn, make_case
from .comparing import Malformed
from .contracts import Contract
from .inputs import Draw, Redraw

LONGEST = 8
TRIES = 24


def with_companions(
    contract: Contract, case: Case, seed: int, turn: int, spare: dict[object, list[Case]]
) -> Case | None:
    """A batch of this case and ordinary ones, so that one member's scale shows if it leaks into another."""
    shapes = _shapes(case)
    length = _length(case, turn)
    others = spare.setdefault(shapes, [])
    for twin in range(2 + len(others), 2 + TRIES):
        if len(others) >= length - 1:
            break
        draw = Draw(case.style, seed, turn, case.attempt).ordinary(twin)
        with suppress(Redraw):
            other = make_case(contract, draw.style, drawn(contract, draw), draw)
            others += [other] if other and _shapes(other) == shapes else []
    if len(others) < length - 1:
        return None
    place = turn % length
    return batch_of([*others[:place], case, *others[place : length - 1]], place)


def _shapes(case: Case) -> tuple[object, ...]:
    return tuple(np.shape(value) for value in case.call.arguments.values())


def _length(case: Case, turn: int) -> int:
    """One, or equal to another size, or unlike any. Only ordinary inputs get all, to keep shapes few."""
    sizes = sorted({size for value in case.call.arguments.values() for size in np.shape(value)})
    equal = [size for size in sizes if 1 < size <= LONGEST]
    unlike = next(length for length in count(2) if length not in sizes)
    if case.kinds or case.style.size > LONGEST:
        return unlike
    options = [unlike, *equal, 1]
    return options[turn % len(options)]


def batch_of(members: Sequence[Case], chief: int) -> Case:
    """It has the style of its chief member."""
    case = members[chief]
    arguments = _stacked([member.call.arguments for member in members])
    expected = None if case.expected is None else _stacked([member.expected for member in members])
    call = case.call._replace(arguments=arguments)
    return replace(
        case, call=call, values=arguments, expected=expected, instance=None, members=(*members,), mistaken={}
    )


def _stacked(values: Sequence[Any]) -> Any:
    first = values[0]
    if isinstance(first, dict):
        return {key: _stacked([value[key] for value in values]) for key in first}
    if isinstance(first, list | tuple):
        return tuple(map(_stacked, zip(*values, strict=True)))
    if isinstance(first, str) or len({np.shape(value) for value in values}) > 1:
        raise InputError(
            "this job cannot be batched: its arguments and results are not all arrays of fixed shapes"
        )
    return np.stack(values)


def split_arguments(contract: Contract, values: Mapping[str, Any]) -> list[dict[str, Any]]:
    lengths = {np.shape(values[name])[:1] for name in contract.parameters}
    if len(lengths) > 1 or lengths & {(), (0,)}:
        raise InputError(f"{contract.name}: in a batch, all the arguments have a first axis of one length")
    return [{name: values[name][k] for name in contract.parameters} for k in range(*lengths.pop())]


def split_result(got: Any, length: int, has_parts: bool) -> list[Any]:
    """Each member's. Parts of one shape may have arrived as one array. Raises Malformed."""
    if isinstance(got, dict):
        return [dict(zip(got, each, strict=True)) for each in split_result([*got.values()], length, True)]
    if isinstance(got, list) or (has_parts and np.ndim(got)):
        return (
            list(map(list, zip(*(split_result(part, length, False) for part in got), strict=True)))
            or [[]] * length
        )
    if not isinstance(got, np.ndarray):
        return [got] * length
    if got.shape[:1] != (length,):
        raise Malformed(f"returns an array of shape {got.shape} for a batch of {length}")
    return [got[k, ...] for k in range(length)]
