"""Entries, rows and columns, counted from 1."""

import re
from typing import Any

from ..errors import InputError
from ..exact.places import column_of, entry_of, row_of
from ..records.bounds import not_everywhere
from ..records.operations import Derived, Primitive
from ..records.sketches import op
from ..records.typesetting import Printed, subscripted, with_brackets
from ..shapes import ShapeRule


def _at(position: Any) -> slice:
    """A position out of range leaves nothing, which no later step takes for a value."""
    start = int(position.real.item()) - 1
    return slice(start, start + 1) if start >= 0 else slice(0, 0)


def _needed(a: Printed, i: Printed, j: Printed) -> tuple[Printed, ...]:
    """A column's entries take one subscript."""
    return (i,) if a.shape.is_column and not a.shape.is_scalar and j.text == "1" else (i, j)


def _from_zero(position: Any, count: Any) -> Any:
    """SymPy would count a negative position from the end."""
    if (position - 1).is_negative or (count - position).is_negative or position.is_integer is False:
        raise InputError(f"the subscript {position} is not from 1 to {count}")
    return position - 1


def _part_in_sympy(sp: Any, a: Any, i: Any, j: Any) -> Any:
    a = sp.matrix(a)
    i, j = (k if k is None else _from_zero(k, count) for k, count in zip((i, j), a.shape, strict=True))
    if i is not None and j is not None:
        return a[i, j]
    if not sp.is_explicit(a):
        k: Any = i if j is None else j
        return a[k : k + 1, :] if j is None else a[:, k : k + 1]
    picked = [a[i, k] for k in range(a.cols)] if j is None else [a[k, j] for k in range(a.rows)]
    return sp.ImmutableMatrix([picked] if j is None else picked)


def _entry_in_latex(a: Printed, *scripts: Printed) -> Printed:
    """An entry is a real, so its letter is not bold."""
    if a.head == "constant" and a.text.startswith("I") and all(s.head == "name" for s in scripts):
        a = Printed(r"\delta", head="name")
    if a.head == "name":
        a = a._replace(text=re.sub(r"\\(?:mathbf|boldsymbol)\{([^{}]*)\}", r"\1", a.text))
    return subscripted(a, *scripts)


_SHARED: dict[str, Any] = {"calls": (), "domain": not_everywhere, "has_kinks": False}

RECORDS = [
    Primitive(
        name="entry",
        noun="an entry",
        shapes=ShapeRule("m×n, 1×1, 1×1 -> 1×1", need="needs whole numbers as subscripts"),
        text=lambda a, i, j: with_brackets(a, *_needed(a, i, j)),
        latex=lambda a, i, j: _entry_in_latex(a, *_needed(a, i, j)),
        exact=entry_of,
        code=lambda xp, a, i, j: a[_at(i), _at(j)],
        sympy=_part_in_sympy,
        **_SHARED,
    ),
    Derived(
        name="component",
        noun="a single subscript",
        calls=(),
        shapes=ShapeRule("n×1, 1×1 -> 1×1", "1×n, 1×1 -> 1×1", need="needs a vector and a whole number"),
        text=with_brackets,
        latex=_entry_in_latex,
        definition=lambda v, i: op.entry(v, i, 1) if v.shape.is_column else op.entry(v, 1, i),
    ),
    Primitive(
        name="rowat",
        noun="a row",
        shapes=ShapeRule("m×n, 1×1 -> 1×n", need="needs a whole number as its subscript"),
        text=lambda a, i: with_brackets(a, i, None),
        latex=lambda a, i: subscripted(a, i, None),
        exact=row_of,
        code=lambda xp, a, i: a[_at(i), :],
        sympy=lambda sp, a, i: _part_in_sympy(sp, a, i, None),
        **_SHARED,
    ),
    Primitive(
        name="columnat",
        noun="a column",
        shapes=ShapeRule("m×n, 1×1 -> m×1", need="needs a whole number as its subscript"),
        text=lambda a, j: with_brackets(a, None, j),
        latex=lambda a, j: subscripted(a, None, j),
        exact=column_of,
        code=lambda xp, a, j: a[:, _at(j)],
        sympy=lambda sp, a, j: _part_in_sympy(sp, a, None, j),
        **_SHARED,
    ),
]
