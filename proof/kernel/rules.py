"""Laws of algebra. Each returns its premises and, last, its conclusion.

Arguments may be complex unless a premise says otherwise. A rule is used only where its arguments and its
conclusion are defined. tests/proof/test_rules.py holds every row to the exact evaluator.
"""

from .blocks import block, ones
from .operations import (
    arctan,
    circ,
    conv,
    cos,
    det,
    diag,
    exp,
    flip,
    hadamard,
    inverse,
    is_integer,
    kron,
    log,
    median,
    norm,
    norm1,
    norminf,
    power,
    reciprocal,
    reversal,
    rownorms,
    sin,
    sqrt,
    vec,
)
from .polynomials import IMAGINARY, PI, Poly, Rejected, constant, identity, of_size, trace
from .statements import Sequent, Table, equal, invertible, nonnegative, nonzero, positive, real, zero

TABLE = Table()
rule = TABLE.rule


def _eye(a: Poly) -> Poly:
    return identity(a.shape.rows)


def _rows(a: Poly) -> Poly:
    return of_size(a.shape.rows)


# Signs


@rule("11 11")
def product_is_nonzero(a: Poly, b: Poly) -> Sequent:
    return nonzero(a), nonzero(b), nonzero(a * b)


@rule("11 11")
def factor_is_nonzero(a: Poly, b: Poly) -> Sequent:
    return nonzero(a * b), nonzero(a)


@rule("11")
def conjugate_is_nonzero(a: Poly) -> Sequent:
    return nonzero(a), nonzero(a.conj)


@rule("11")
def root_of_zero_square(a: Poly) -> Sequent:
    return zero(a * a), zero(a)


@rule("11")
def positive_is_nonzero(a: Poly) -> Sequent:
    return positive(a), nonzero(a)


@rule("nn")
def positive_is_nonnegative(a: Poly) -> Sequent:
    return positive(a), nonnegative(a)


@rule("11")
def nonzero_is_positive(a: Poly) -> Sequent:
    return nonnegative(a), nonzero(a), positive(a)


@rule("nn")
def zero_between(a: Poly) -> Sequent:
    return nonnegative(a), nonnegative(-a), zero(a)


@rule("nn nn")
def sum_is_nonnegative(a: Poly, b: Poly) -> Sequent:
    return nonnegative(a), nonnegative(b), nonnegative(a + b)


@rule("nn nn")
def sum_is_positive(a: Poly, b: Poly) -> Sequent:
    return positive(a), nonnegative(b), positive(a + b)


@rule("11 nn")
def multiple_is_nonnegative(c: Poly, a: Poly) -> Sequent:
    return nonnegative(c), nonnegative(a), nonnegative(c * a)


@rule("11 nn")
def multiple_is_positive(c: Poly, a: Poly) -> Sequent:
    return positive(c), positive(a), positive(c * a)


@rule("nn")
def inverse_is_positive(a: Poly) -> Sequent:
    return positive(a), positive(inverse(a))


@rule("nn")
def trace_is_nonnegative(a: Poly) -> Sequent:
    return nonnegative(a), nonnegative(trace(a))


@rule("nn")
def trace_is_positive(a: Poly) -> Sequent:
    return positive(a), positive(trace(a))


@rule("11 11")
def smaller_by_squares(a: Poly, b: Poly) -> Sequent:
    return nonnegative(a), real(b), nonnegative(a * a - b * b), nonnegative(a - b)


@rule("mn")
def size_is_at_least_one(a: Poly) -> Sequent:
    return (nonnegative(_rows(a) - 1),)


# Roots, powers, exponentials and angles


@rule("11")
def root_is_nonnegative(a: Poly) -> Sequent:
    return nonnegative(a), nonnegative(sqrt(a))


@rule("11 11")
def square_root(a: Poly, root: Poly) -> Sequent:
    return nonnegative(a), nonnegative(root), equal(root * root, a), equal(sqrt(a), root)


@rule("nn 11 11")
def power_of_sum(a: Poly, j: Poly, k: Poly) -> Sequent:
    return nonnegative(j), nonnegative(k), equal(power(a, j + k), power(a, j) * power(a, k))


@rule("nn 11 11")
def power_of_sum_if_invertible(a: Poly, j: Poly, k: Poly) -> Sequent:
    return invertible(a), equal(power(a, j + k), power(a, j) * power(a, k))


@rule("11 nn 11")
def power_of_multiple(c: Poly, a: Poly, k: Poly) -> Sequent:
    return nonnegative(k), equal(power(c * a, k), power(c, k) * power(a, k))


@rule("11 11")
def power_is_nonzero(a: Poly, k: Poly) -> Sequent:
    return nonzero(a), nonzero(power(a, k))


@rule("11 11")
def power_is_nonnegative(a: Poly, k: Poly) -> Sequent:
    return nonnegative(a), nonnegative(power(a, k))


@rule("11 11")
def base_is_nonzero(a: Poly, k: Poly) -> Sequent:
    return positive(k), nonzero(power(a, k)), nonzero(a)


@rule("11 11")
def power_of_positive(a: Poly, k: Poly) -> Sequent:
    return positive(a), equal(power(a, k), exp(k * log(a)))


@rule("nn 11")
def determinant_of_power(a: Poly, k: Poly) -> Sequent:
    return nonnegative(k), equal(det(power(a, k)), power(det(a), k))


@rule("nn 11")
def power_of_idempotent(a: Poly, k: Poly) -> Sequent:
    return positive(k), equal(a * a, a), equal(power(a, k), a)


@rule("mm mn nn 11")
def powers_intertwine(a: Poly, x: Poly, b: Poly, k: Poly) -> Sequent:
    return nonnegative(k), equal(a * x, x * b), equal(power(a, k) * x, x * power(b, k))


@rule("11 11")
def exp_of_sum(a: Poly, b: Poly) -> Sequent:
    return (equal(exp(a + b), exp(a) * exp(b)),)


@rule("11")
def exp_is_nonzero(a: Poly) -> Sequent:
    return (nonzero(exp(a)),)


@rule("11")
def exp_is_positive(a: Poly) -> Sequent:
    return real(a), positive(exp(a))


@rule("11")
def exp_of_log(a: Poly) -> Sequent:
    return positive(a), equal(exp(log(a)), a)


@rule("11")
def log_of_exp(a: Poly) -> Sequent:
    return real(a), equal(log(exp(a)), a)


@rule("11 11")
def log_of_product(a: Poly, b: Poly) -> Sequent:
    return positive(a), positive(b), equal(log(a * b), log(a) + log(b))


@rule("11")
def exp_of_imaginary(a: Poly) -> Sequent:
    return (equal(exp(IMAGINARY.poly * a), cos(a) + IMAGINARY.poly * sin(a)),)


@rule("11 11")
def sin_of_sum(a: Poly, b: Poly) -> Sequent:
    return (equal(sin(a + b), sin(a) * cos(b) + cos(a) * sin(b)),)


@rule("11 11")
def cos_of_sum(a: Poly, b: Poly) -> Sequent:
    return (equal(cos(a + b), cos(a) * cos(b) - sin(a) * sin(b)),)


@rule("11")
def sin_is_odd(a: Poly) -> Sequent:
    return (equal(sin(-a), -sin(a)),)


@rule("11")
def cos_is_even(a: Poly) -> Sequent:
    return (equal(cos(-a), cos(a)),)


@rule("11")
def pythagoras(a: Poly) -> Sequent:
    return (equal(sin(a) ** 2 + cos(a) ** 2, constant(1)),)


@rule("11")
def cos_after_half_turns(k: Poly) -> Sequent:
    if not is_integer(k):
        raise Rejected("half turns are counted in integers")
    return (equal(cos(k * PI.poly), power(constant(-1), k)),)


@rule("11")
def cos_of_simple_angle(parts: Poly) -> Sequent:
    root2, root5 = sqrt(constant(2)), sqrt(constant(5))
    quadruples = {
        constant(2): constant(0),
        constant(3): constant(2),
        constant(4): root2 * 2,
        constant(5): root5 + 1,
    }
    return (equal(cos(PI.poly * inverse(parts)) * 4, quadruples[parts]),)


@rule("11")
def cos_of_arctan(a: Poly) -> Sequent:
    return real(a), equal(cos(arctan(a)) * sqrt(a * a + 1), constant(1))


@rule("11")
def sin_of_arctan(a: Poly) -> Sequent:
    return real(a), equal(sin(arctan(a)), a * cos(arctan(a)))


@rule("11 11")
def arctan_of_tan(a: Poly, angle: Poly) -> Sequent:
    inside = positive(PI.poly - angle * 2), positive(PI.poly + angle * 2)
    return *inside, equal(sin(angle), a * cos(angle)), equal(arctan(a), angle)


@rule("11")
def arctan_is_odd(a: Poly) -> Sequent:
    return real(a), equal(arctan(-a), -arctan(a))


# Inverses and determinants


@rule("nn")
def inverse_on_the_left(a: Poly) -> Sequent:
    return invertible(a), equal(inverse(a) * a, _eye(a))


@rule("nn")
def inverse_on_the_right(a: Poly) -> Sequent:
    return invertible(a), equal(a * inverse(a), _eye(a))


@rule("nn nn")
def determinant_of_product(a: Poly, b: Poly) -> Sequent:
    return (equal(det(a * b), det(a) * det(b)),)


@rule("nn")
def determinant_of_transpose(a: Poly) -> Sequent:
    return (equal(det(a.T), det(a)),)


@rule("nn n1")
def determinant_with_null_vector(a: Poly, v: Poly) -> Sequent:
    return nonzero(v), zero(a * v), zero(det(a))


@rule("mm mn nn")
def determinant_of_triangular(a: Poly, b: Poly, d: Poly) -> Sequent:
    return (equal(det(block([[a, b], [b.T * 0, d]])), det(a) * det(d)),)


@rule("mm mn nm nn")
def determinant_after_swapping_blocks(a: Poly, b: Poly, c: Poly, d: Poly) -> Sequent:
    return (equal(det(block([[a, b], [c, d]])), det(block([[d, c], [b, a]]))),)


# Kronecker products and vec


@rule("ab cd be df")
def mixed_product(a: Poly, b: Poly, c: Poly, d: Poly) -> Sequent:
    return (equal(kron(a, b) * kron(c, d), kron(a * c, b * d)),)


@rule("ab cd ef")
def kron_is_associative(a: Poly, b: Poly, c: Poly) -> Sequent:
    return (equal(kron(kron(a, b), c), kron(a, kron(b, c))),)


@rule("m1 1n")
def kron_of_column_and_row(u: Poly, v: Poly) -> Sequent:
    return (equal(kron(u, v), u * v),)


@rule("m1 1n")
def kron_of_row_and_column(u: Poly, v: Poly) -> Sequent:
    return (equal(kron(v, u), u * v),)


@rule("mm nn")
def trace_of_kron(a: Poly, b: Poly) -> Sequent:
    return (equal(trace(kron(a, b)), trace(a) * trace(b)),)


@rule("mm nn")
def determinant_of_kron(a: Poly, b: Poly) -> Sequent:
    return (equal(det(kron(a, b)), power(det(a), _rows(b)) * power(det(b), _rows(a))),)


@rule("ab cd ab cd")
def hadamard_of_krons(a: Poly, b: Poly, c: Poly, d: Poly) -> Sequent:
    return (equal(hadamard(kron(a, b), kron(c, d)), kron(hadamard(a, c), hadamard(b, d))),)


@rule("m1 n1")
def kron_of_ones(u: Poly, v: Poly) -> Sequent:
    m, n = u.shape.rows, v.shape.rows
    return (equal(kron(ones(m), ones(n)), ones(m * n)),)


@rule("ab bc cd")
def vec_of_product(a: Poly, x: Poly, b: Poly) -> Sequent:
    return (equal(kron(b.T, a) * vec(x), vec(a * x * b)),)


@rule("mn mn")
def inner_product_of_vecs(a: Poly, b: Poly) -> Sequent:
    return (equal(vec(a).T * vec(b), trace(a.T * b)),)


@rule("mn")
def vec_loses_nothing(a: Poly) -> Sequent:
    return zero(vec(a)), zero(a)


# Diagonal matrices and entrywise products


@rule("n1 n1")
def diagonals_commute(a: Poly, b: Poly) -> Sequent:
    return (equal(diag(a) * diag(b), diag(b) * diag(a)),)


@rule("n1 n1")
def diagonal_times_vector(a: Poly, b: Poly) -> Sequent:
    return (equal(diag(a) * b, diag(b) * a),)


@rule("n1")
def trace_of_diagonal(a: Poly) -> Sequent:
    return (equal(trace(diag(a)), ones(a.shape.rows).T * a),)


@rule("m1 n1")
def kron_of_diagonals(a: Poly, b: Poly) -> Sequent:
    return (equal(kron(diag(a), diag(b)), diag(kron(a, b))),)


@rule("mn mn")
def vec_of_hadamard(a: Poly, b: Poly) -> Sequent:
    return (equal(vec(hadamard(a, b)), diag(vec(a)) * vec(b)),)


@rule("mn")
def vec_of_reciprocal(a: Poly) -> Sequent:
    return invertible(diag(vec(a))), equal(vec(reciprocal(a)), reciprocal(vec(a)))


@rule("m1 mn mn n1")
def hadamard_of_scaled(u: Poly, a: Poly, b: Poly, v: Poly) -> Sequent:
    return (equal(hadamard(diag(u) * a * diag(v), b), diag(u) * hadamard(a, b) * diag(v)),)


@rule("mn mn mn")
def hadamard_is_associative(a: Poly, b: Poly, c: Poly) -> Sequent:
    return (equal(hadamard(hadamard(a, b), c), hadamard(a, hadamard(b, c))),)


@rule("mn mn")
def row_sums_of_hadamard(a: Poly, b: Poly) -> Sequent:
    return (equal(diag(hadamard(a, b) * ones(a.shape.columns)), hadamard(a * b.T, _eye(a))),)


@rule("mn mn mn")
def trace_with_hadamard(a: Poly, b: Poly, c: Poly) -> Sequent:
    return (equal(trace(c.T * hadamard(a, b)), trace(a.T * hadamard(c, b))),)


# Circular shifts


@rule("n1")
def flipping_twice(x: Poly) -> Sequent:
    return (equal(reversal(x.shape.rows) ** 2, _eye(x)),)


@rule("n1")
def flipped_diagonal(x: Poly) -> Sequent:
    turn = reversal(x.shape.rows)
    return (equal(turn * diag(x) * turn, diag(turn * x)),)


@rule("n1")
def flipped_ones(x: Poly) -> Sequent:
    return (equal(reversal(x.shape.rows) * ones(x.shape.rows), ones(x.shape.rows)),)


@rule("mn")
def transposed_circulant(x: Poly) -> Sequent:
    return (equal(circ(x).T, circ(flip(x))),)


@rule("mn")
def flipped_circulant(x: Poly) -> Sequent:
    turn = kron(reversal(x.shape.columns), reversal(x.shape.rows))
    return (equal(turn * circ(x), circ(x).T * turn),)


@rule("mn")
def row_sums_of_circulant(x: Poly) -> Sequent:
    column = ones(circ(x).shape.rows)
    return (equal(circ(x) * column, column * (column.T * vec(x))),)


@rule("mn mn")
def vec_of_convolution(x: Poly, h: Poly) -> Sequent:
    return (equal(vec(conv(x, h)), circ(x) * vec(h)),)


# Other norms, and medians


@rule("11 mn")
def norm1_of_multiple(c: Poly, a: Poly) -> Sequent:
    return (equal(norm1(c * a), norm(c) * norm1(a)),)


@rule("11 mn")
def norminf_of_multiple(c: Poly, a: Poly) -> Sequent:
    return (equal(norminf(c * a), norm(c) * norminf(a)),)


@rule("11 mn")
def rownorms_of_multiple(c: Poly, a: Poly) -> Sequent:
    return (equal(rownorms(c * a), norm(c) * rownorms(a)),)


@rule("mn")
def norm1_of_transpose(a: Poly) -> Sequent:
    return (equal(norm1(a.T), norm1(a)),)


@rule("mn")
def norminf_of_transpose(a: Poly) -> Sequent:
    return (equal(norminf(a.T), norminf(a)),)


@rule("mn mk")
def rownorms_from_gram(a: Poly, b: Poly) -> Sequent:
    return equal(a * a.H, b * b.H), equal(rownorms(a), rownorms(b))


@rule("mn")
def squared_rownorms(a: Poly) -> Sequent:
    return (equal(rownorms(a).T * rownorms(a), trace(a.H * a)),)


@rule("mn m1")
def weighted_rownorms_are_nonnegative(a: Poly, weights: Poly) -> Sequent:
    return nonnegative(diag(weights)), nonnegative(weights.T * rownorms(a))


@rule("11 mn")
def median_of_multiple(c: Poly, a: Poly) -> Sequent:
    return real(c), equal(median(c * a), c * median(a))


@rule("mn n1")
def median_after_translation(a: Poly, t: Poly) -> Sequent:
    return real(t), equal(median(a + ones(a.shape.rows) * t.T), median(a) + t)
