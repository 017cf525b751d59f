"""The classical facts that the kernel takes on trust. A theorem names those that its proof uses.

They have the form of the rows of rules.py, and the same property test.
"""

from .blocks import ones
from .operations import (
    circ,
    det,
    dft,
    diag,
    exp,
    kron,
    log,
    median,
    norm,
    norm1,
    norminf,
    power,
    rank,
    reversal,
    squared_norm,
    vec,
)
from .polynomials import Poly, identity, of_size, trace
from .statements import Sequent, Table, equal, invertible, nonnegative, nonzero, positive, real, zero

TABLE = Table()
fact = TABLE.rule


@fact("mm mn")
def squares_are_nonnegative(weight: Poly, a: Poly) -> Sequent:
    """a sum of squares is not negative"""
    return nonnegative(weight), nonnegative(a.H * weight * a)


@fact("mm mn")
def squares_vanish_together(weight: Poly, a: Poly) -> Sequent:
    """a sum of squares is zero only if each square is"""
    return positive(weight), zero(trace(a.H * weight * a)), zero(a)


@fact("mm mn")
def squares_are_positive(weight: Poly, a: Poly) -> Sequent:
    """a sum of squares is zero only if each square is"""
    return positive(weight), nonzero(a), positive(trace(a.H * weight * a))


@fact("mm mn")
def full_rank_keeps_definiteness(weight: Poly, a: Poly) -> Sequent:
    """a sum of squares is zero only if each square is"""
    return positive(weight), invertible(a.H * a), positive(a.H * weight * a)


@fact("nn")
def definite_has_positive_determinant(a: Poly) -> Sequent:
    """the spectral theorem"""
    return positive(a), positive(det(a))


@fact("nn")
def semidefinite_has_nonnegative_determinant(a: Poly) -> Sequent:
    """the spectral theorem"""
    return nonnegative(a), nonnegative(det(a))


@fact("nn")
def invertible_semidefinite_is_definite(a: Poly) -> Sequent:
    """the spectral theorem"""
    return nonnegative(a), invertible(a), positive(a)


@fact("nn nn")
def trace_of_semidefinite_product(a: Poly, b: Poly) -> Sequent:
    """the spectral theorem"""
    return nonnegative(a), nonnegative(b), nonnegative(trace(a * b))


@fact("nn")
def trace_bounds_semidefinite(a: Poly) -> Sequent:
    """the spectral theorem"""
    return nonnegative(a), nonnegative(trace(a) * identity(a.shape.rows) - a)


@fact("mm mn mn")
def cauchy_schwarz(weight: Poly, a: Poly, b: Poly) -> Sequent:
    """the Cauchy–Schwarz inequality"""
    aa, ab, bb = trace(a.H * weight * a), trace(a.H * weight * b), trace(b.H * weight * b)
    return nonnegative(weight), nonnegative(aa * bb - ab * ab.conj)


@fact("mn mn")
def triangle_for_norm1(a: Poly, b: Poly) -> Sequent:
    """the triangle inequality"""
    return (nonnegative(norm1(a) + norm1(b) - norm1(a + b)),)


@fact("mn mn")
def triangle_for_norminf(a: Poly, b: Poly) -> Sequent:
    """the triangle inequality"""
    return (nonnegative(norminf(a) + norminf(b) - norminf(a + b)),)


@fact("mn")
def norm1_is_largest(a: Poly) -> Sequent:
    """the 1-norm, the Euclidean norm and the largest entry come in that order"""
    return (nonnegative(norm1(a) - norm(a)),)


@fact("mn")
def norminf_is_smallest(a: Poly) -> Sequent:
    """the 1-norm, the Euclidean norm and the largest entry come in that order"""
    return (nonnegative(norm(a) - norminf(a)),)


@fact("mn")
def norminf_bounds_the_norm(a: Poly) -> Sequent:
    """no entry exceeds the largest"""
    return (nonnegative(of_size(a.shape.rows * a.shape.columns) * norminf(a) ** 2 - squared_norm(a)),)


@fact("mn")
def norminf_is_nonnegative(a: Poly) -> Sequent:
    """no entry exceeds the largest"""
    return (nonnegative(norminf(a)),)


@fact("mn n1")
def median_minimises_norm1(a: Poly, centre: Poly) -> Sequent:
    """a median minimises the sum of absolute deviations"""
    column = ones(a.shape.rows)
    return real(centre), nonnegative(norm1(a - column * centre.T) - norm1(a - column * median(a).T))


@fact("11")
def exp_is_convex(a: Poly) -> Sequent:
    """exp lies above its tangents"""
    return real(a), nonnegative(exp(a) - a - 1)


@fact("11")
def log_is_concave(a: Poly) -> Sequent:
    """exp lies above its tangents"""
    return positive(a), nonnegative(a - 1 - log(a))


@fact("11 mn nm")
def sylvester(c: Poly, a: Poly, b: Poly) -> Sequent:
    """Sylvester's determinant identity"""
    outer, inner = c * identity(a.shape.rows), c * identity(a.shape.columns)
    if a.shape.is_square:
        return (equal(det(outer + a * b), det(inner + b * a)),)
    return (equal(det(inner) * det(outer + a * b), det(outer) * det(inner + b * a)),)


@fact("11 mn nm")
def sylvester_when_tall(c: Poly, a: Poly, b: Poly) -> Sequent:
    """Sylvester's determinant identity"""
    m, n = a.shape
    excess = of_size(m) - of_size(n)
    return nonnegative(excess), equal(
        det(c * identity(m) + a * b), power(c, excess) * det(c * identity(n) + b * a)
    )


@fact("nn 11")
def trace_of_nilpotent(a: Poly, k: Poly) -> Sequent:
    """a nilpotent matrix has no eigenvalue but zero"""
    return positive(k), zero(power(a, k)), zero(trace(a))


@fact("nn 11")
def determinant_with_nilpotent(a: Poly, k: Poly) -> Sequent:
    """a nilpotent matrix has no eigenvalue but zero"""
    return positive(k), zero(power(a, k)), zero(det(identity(a.shape.rows) + a) - 1)


@fact("mn nm")
def rank_as_trace(a: Poly, pseudoinverse: Poly) -> Sequent:
    """a projector's rank is its trace"""
    return equal(a * pseudoinverse * a, a), equal(rank(a), trace(a * pseudoinverse))


@fact("km mn nl")
def rank_of_product(left: Poly, a: Poly, right: Poly) -> Sequent:
    """a product's rank is at most that of each factor"""
    return (nonnegative(rank(a) - rank(left * a * right)),)


@fact("mn mn")
def rank_of_sum(a: Poly, b: Poly) -> Sequent:
    """a sum's rank is at most the sum of the ranks"""
    return (nonnegative(rank(a) + rank(b) - rank(a + b)),)


@fact("mn")
def rank_of_gram(a: Poly) -> Sequent:
    """A'A has the rank of A"""
    return (equal(rank(a.H * a), rank(a)),)


@fact("mn")
def rank_of_conjugate(a: Poly) -> Sequent:
    """A'A has the rank of A"""
    return (equal(rank(a.conj), rank(a)),)


@fact("n1")
def dft_is_orthogonal(x: Poly) -> Sequent:
    """the DFT's columns are orthogonal"""
    n = x.shape.rows
    return (equal(dft(n).H * dft(n), of_size(n) * identity(n)),)


@fact("n1")
def dft_of_flip(x: Poly) -> Sequent:
    """the DFT's conjugate is the DFT flipped"""
    n = x.shape.rows
    return (equal(dft(n) * reversal(n), dft(n).conj),)


@fact("mn")
def dft_diagonalises(x: Poly) -> Sequent:
    """the DFT diagonalises circulants"""
    fourier = kron(dft(x.shape.columns), dft(x.shape.rows))
    return (equal(of_size(fourier.shape.rows) * circ(x), fourier.H * diag(fourier * vec(x)) * fourier),)
