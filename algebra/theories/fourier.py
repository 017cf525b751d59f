"""Circular shifts, convolution and the discrete Fourier transform. For a matrix the shifts are 2-D."""

from collections.abc import Callable
from typing import Any

from flint import acb, acb_mat, acb_poly, arb, arb_mat, arb_poly, fmpq, fmpq_mat, fmpq_poly

from ..exact.duals import bilinear, linear
from ..exact.failures import require_entries
from ..exact.matrices import Entry, Matrix, alike, dimensions, tabulate
from ..records.bounds import everywhere
from ..records.operations import KnownConstant, Primitive
from ..records.typesetting import infix
from ..shapes import ENTRYWISE, UNCHANGED, ShapeRule

_POLYNOMIAL = {fmpq_mat: fmpq_poly, arb_mat: arb_poly, acb_mat: acb_poly}


def _flipped(x: list[list[Any]], make: Callable[..., Any]) -> Any:
    return make(len(x), len(x[0]), lambda i, j: x[-i][-j])


def _circulant(x: list[list[Any]], make: Callable[..., Any]) -> Any:
    rows, count = len(x), len(x) * len(x[0])
    return make(count, count, lambda p, q: x[(p - q) % rows][p // rows - q // rows])


def _convolve(a: Matrix, b: Matrix) -> Matrix:
    """One product of polynomials, whose rows are padded so that they do not run into each other."""
    a, b = alike(a, b)
    rows, columns = dimensions(a)
    polynomial = _POLYNOMIAL[type(a)]
    x, y = (polynomial([e for row in side.tolist() for e in row + [0] * columns]) for side in (a, b))
    product = x * y

    def wrapped(i: int, j: int) -> Entry:
        return sum(product[2 * columns * p + q] for p in (i, i + rows) for q in (j, j + columns))

    return tabulate(rows, columns, wrapped)


def _convolve_in_sympy(sp: Any, x: Any, h: Any) -> Any:
    x = sp.entries(x)
    return (_circulant(x.tolist(), sp.ImmutableMatrix) * sp.entries(h).vec()).reshape(x.cols, x.rows).T


def _circulant_in_floats(xp: Any, x: Any) -> Any:
    rows, columns = x.shape
    p = xp.arange(rows * columns)[:, None]
    return x[(p - p.T) % rows, p // rows - p.T // rows]


def _convolve_in_floats(xp: Any, x: Any, h: Any) -> Any:
    product = xp.fft.ifft2(xp.fft.fft2(x) * xp.fft.fft2(h))
    return product.real if xp.isrealobj(x) and xp.isrealobj(h) else product


def _dft(size: int, _: int) -> Matrix:
    require_entries(size * size)
    roots = [acb(arb.cos_pi_fmpq(t), arb.sin_pi_fmpq(t)) for t in (fmpq(-2 * k, size) for k in range(size))]
    return tabulate(size, size, lambda j, k: roots[j * k % size])


def _dft_in_sympy(sp: Any, size: Any, _: Any) -> Any:
    j, k = sp.Dummy("i"), sp.Dummy("j")
    return sp.FunctionMatrix(size, size, sp.Lambda((j, k), sp.exp(-2 * sp.pi * sp.I * j * k / size)))


RECORDS = [
    Primitive(
        name="circ",  # circ(x)(m, n) = x(m - n). That of a matrix acts on vec.
        calls=("circ",),
        shapes=ShapeRule("m×n -> mn×mn"),
        domain=everywhere,
        has_kinks=False,
        exact=linear(lambda x: _circulant(x.tolist(), tabulate)),
        code=_circulant_in_floats,
        sympy=lambda sp, x: _circulant(sp.entries(x).tolist(), sp.ImmutableMatrix),
        linearity="linear",
        cost="swelling",
    ),
    Primitive(
        name="flip",  # flip(x)(m) = x(-m)
        calls=("flip",),
        shapes=UNCHANGED,
        domain=everywhere,
        has_kinks=False,
        exact=linear(lambda x: _flipped(x.tolist(), tabulate)),
        code=lambda xp, x: xp.roll(xp.flip(x, (0, 1)), (1, 1), (0, 1)),
        sympy=lambda sp, x: _flipped(sp.entries(x).tolist(), sp.ImmutableMatrix),
        linearity="linear",
    ),
    Primitive(
        name="conv",  # vec(conv(x, h)) = circ(x)*vec(h)
        calls=("conv",),
        shapes=ENTRYWISE,
        latex=infix(r"\circledast"),
        domain=everywhere,
        has_kinks=False,
        exact=bilinear(_convolve),
        code=_convolve_in_floats,
        sympy=_convolve_in_sympy,
        linearity="bilinear",
    ),
    KnownConstant(
        name="dft",  # its entries are exp(-2πi jk/n)
        calls=("dft",),
        text="dft",
        latex=r"\mathcal{F}",
        is_square=True,
        is_complex=True,
        exact=_dft,
        code=lambda xp, size, _: xp.fft.fft(xp.eye(size)),
        sympy=_dft_in_sympy,
        is_invertible=True,
    ),
]
