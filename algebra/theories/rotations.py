"""Cross products, skew matrices, and matrices that keep lengths."""

from ..exact.duals import bilinear
from ..exact.matrices import Matrix, alike, conjugate, eye, is_zero, subtract, tabulate
from ..records.bounds import Range, everywhere
from ..records.operations import Derived, Primitive, Qualifier
from ..records.sketches import op
from ..records.typesetting import Printed, fenced, infix
from ..shapes import ShapeRule

_AXES = [op.column(1, 0, 0), op.column(0, 1, 0), op.column(0, 0, 1)]


def _cross(a: Matrix, b: Matrix) -> Matrix:
    x, y = (side.entries() for side in alike(a, b))
    return tabulate(3, 1, lambda i, _: x[i - 2] * y[i - 1] - x[i - 1] * y[i - 2])


RECORDS = [
    Primitive(
        name="cross",
        calls=("cross",),
        shapes=ShapeRule("3×1, 3×1 -> 3×1", need="needs two 3-vectors"),
        latex=infix(r"\times"),
        domain=everywhere,
        has_kinks=False,
        exact=bilinear(_cross),
        code=lambda xp, a, b: xp.cross(a, b, axis=0),
        sympy=lambda sp, a, b: sp.entries(a).cross(sp.entries(b)),
        linearity="bilinear",
    ),
    Derived(
        name="skew",  # skew(v)*x = cross(v, x)
        calls=("skew",),
        shapes=ShapeRule("3×1 -> 3×3", need="needs a 3-vector"),
        latex=lambda v: Printed(fenced(v.text, "[", "]") + r"_{\times}"),
        definition=lambda v: op.row(*(op.cross(v, axis) for axis in _AXES)),
    ),
    Qualifier(
        name="skew",
        words="skew-symmetric",
        kinds=("matrix",),
        needs_square=True,
        implies=(),
        mirror=-1,
        vanishes=lambda i, j: i == j,
        equation=None,
        inequality=None,
        bounds=Range(0, 0),
    ),
    Qualifier(
        name="orthonormal",
        words="with orthonormal columns",
        square_words="orthogonal",
        kinds=("matrix",),
        needs_square=False,
        implies=("nonzero",),
        equation=lambda a: bool(is_zero(subtract(conjugate(a).transpose() * a, eye(a.ncols())))),
        inequality=None,
        sympy="orthogonal",
    ),
    Qualifier(
        name="unit",
        words="of unit length",
        kinds=("vector",),
        needs_square=False,
        implies=("orthonormal",),
        equation=None,
        inequality=None,
    ),
    Qualifier(
        name="rotation",
        kinds=("matrix",),
        needs_square=True,
        implies=("orthonormal", "invertible"),
        equation=lambda a: a.det() == 1,
        inequality=None,
    ),
]
