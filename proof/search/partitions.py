"""Finds the blocks into which a polynomial's slots cut it."""

from itertools import pairwise

from ...algebra.sizes import ONE, Size
from ..kernel.blocks import MAX_SPELLED, slots
from ..kernel.limits import Rejected
from ..kernel.polynomials import Poly

Sides = tuple[Size, ...]
_MINUS = Size.of(-1)


def row_cuts(poly: Poly) -> Sides:
    """The heights of its blocks."""
    side = poly.shape.rows
    found = {word[0] for _, word in poly.terms if word and word[0].operation == "slot"}
    if not found:
        return (side,)
    if side.fixed:
        return (ONE,) * side.fixed if side.fixed <= MAX_SPELLED else (side,)
    edges = {Size.of(0), side}
    edges.update(
        edge for slot in found for edge in (slot.arguments[0], slot.arguments[0] + slot.shape.columns)
    )
    ordered = sorted(edges, key=lambda edge: edge.at(dict.fromkeys(side.names | edge.names, 1)))
    heights = tuple(b + _MINUS * a for a, b in pairwise(ordered))
    try:
        slots(heights)
    except Rejected:  # it is cut in two ways that do not nest
        return (side,)
    return heights


def partition(poly: Poly) -> tuple[Sides, Sides] | None:
    """The heights and widths of its blocks, if it has more than one."""
    if not any(atom.operation == "slot" for atom in poly.inside):
        return None
    heights, widths = row_cuts(poly), row_cuts(poly.T)
    return (heights, widths) if len(heights) * len(widths) > 1 else None


def blocks_of(heights: Sides, widths: Sides) -> list[tuple[Poly, Poly]]:
    """For each block, row by row, the left and right factors that pick it out."""
    return [(left.T, right) for left in slots(heights) for right in slots(widths)]
