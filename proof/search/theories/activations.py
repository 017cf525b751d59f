"""Bounds the sigmoid, tanh and relu, and writes them by their definitions."""

from collections.abc import Iterator

from ...kernel.polynomials import Atom
from ...kernel.statements import Statement, nonnegative
from ...kernel.theories import activations as laws
from ..agenda import LAWS, SPLITS, Cost
from ..state import Search

_DEFINITIONS = {"sigmoid": laws.sigmoid_by_exp, "tanh": laws.tanh_by_sigmoid, "relu": laws.relu_by_magnitude}


@LAWS.add(*_DEFINITIONS, cost=Cost.SCALARS - 2)
def _define(search: Search, atom: Atom) -> None:
    search.define(atom, _DEFINITIONS[atom.operation], *atom.parts)


@SPLITS.add("relu")
def _on_sign(search: Search, atom: Atom) -> Iterator[Statement]:
    yield nonnegative(*atom.parts)
