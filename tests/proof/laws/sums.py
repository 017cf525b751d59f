"""The laws of sums, products and whole numbers take an index, so each is tried in a typical use.

The range has m - n + 1 numbers, and so is often empty.
"""

from workings.proof.kernel.indices import at, fresh
from workings.proof.kernel.polynomials import constant, of_size
from workings.proof.kernel.statements import RULES, Rule
from workings.proof.kernel.theories.families import entry, unit
from workings.tests.proof.laws.reasons import DEFINED

USES = []
REDUNDANT = {("inverse_of_product", 1): DEFINED}


def _use(name, shapes):
    """The function gives the law's arguments."""

    def declare(arguments):
        def applied(*symbols):
            return RULES[name](*arguments(*symbols))

        applied.__name__, applied.__wrapped__ = name, arguments
        USES.append(Rule(applied, shapes))

    return declare


def _size(column):
    return of_size(column.shape.rows)


def _line(u, v, a, b):
    """An index, and a body that varies with it."""
    k = fresh(_size(u) - _size(v) + 1)
    return k, at(k) * a + b


def _square(u, v):
    k, body = _line(u, v, constant(1), constant(0))
    return k, body * body + 1


for _name in ("sum_of_zeros", "sum_of_nonnegatives", "sum_of_positives", "term_is_at_most_sum"):
    _use(_name, "m1 n1 11 11")(_line)
for _name in ("exp_of_summed", "factor_of_product", "norm_of_sum", "reversed_range"):
    _use(_name, "m1 n1 11 11")(_line)
for _name in ("transpose_of_product", "inverse_of_product", "determinant_of_factors"):
    _use(_name, "m1 n1 pp pp")(_line)
_use("next_whole_number", "m1 n1")(lambda u, v: (_size(u) - _size(v),))
_use("within_range", "m1 n1")(lambda u, v: (_size(u) - at(_square(u, v)[0]),))
_use("sign_of_product", "m1 n1 11 11")(lambda u, v, a, b: (">", *_line(u, v, a, b)))
_use("linear_in_sum", "m1 n1 pq")(lambda u, v, a: ("kron", *_line(u, v, a, a * 0), (a.T,), ()))
_use("trace_of_sum", "m1 n1 pp pp")(lambda u, v, a, b: ((line := _line(u, v, a, b))[0], b.T, line[1]))
_use("by_entries", "mn")(lambda a: (a, i := fresh(a.shape.rows), fresh(a.shape.columns, at(i))))
_use("split_range", "m1 n1 p1")(lambda u, v, w: (*_square(u, v), _size(w) - 2))
_use("split_product", "m1 n1 pp pp")(lambda u, v, a, b: (*_line(u, v, a, b), _size(a) * 2 - 3))
_use("widened_range", "m1 n1 p1")(lambda u, v, w: (*_square(u, v), _size(w) - 2, constant(2)))


@_use("specialisation", "m1 n1")
def _(u, v):
    """The body is positive from 1 to m - 1, or less far."""
    k = fresh(_size(u) - 1)
    return ">", at(k) * (_size(u) - at(k)) - entry(u, constant(1)) ** 2, k, _size(v) - 1


@_use("product_of_multiples", "m1 n1 pp pp")
def _(u, v, a, b):
    k, body = _line(u, v, a, b)
    return k, at(k) + 1, body


@_use("sum_is_linear", "n1 n1 nn")
def _(u, v, a):
    k = fresh(u.shape.rows)
    column = unit(u.shape.rows, at(k))
    return k, u.T * a, entry(v, at(k)) ** 2 * column * column.T, u


@_use("sums_commute", "mn")
def _(a):
    k = fresh(a.shape.rows)
    j = fresh(a.shape.columns, at(k))
    return j, k, at(k) * entry(a, at(k), at(j)) ** 2


@_use("entry_of_dft", "n1 p1 q1")
def _(u, v, w):
    return u.shape.rows, _size(v) - 1, _size(w) - 1
