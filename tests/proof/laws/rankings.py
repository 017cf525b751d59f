import numpy as np

from workings.proof.kernel.polynomials import constant

from .reasons import SMALL

_OF_ENDS = ("none_is_above_eigmax", "none_is_below_eigmin", "eigmax_is_first", "eigmin_is_last")
_OF_PLACES = ("earlier_eigenvalues_are_larger", "later_eigenvalues_are_smaller")
_OTHERS = ("eigenvalues_descend", "eigenvalues_are_roots", "courant_fischer", "weyl")
REDUNDANT = {(name, 1): SMALL for name in (*_OF_ENDS, *_OF_PLACES, *_OTHERS)} | {("weyl", 2): SMALL}
REDUNDANT["earlier_eigenvalues_are_larger", 2] = "a sum of no terms is zero"
REDUNDANT["later_eigenvalues_are_smaller", 3] = "an entry past the end is zero, and then so is the whole"


def _place(rng):
    """A number, which is in range more often than the size that a trial would take."""
    return constant(rng.choice([0, 1, 1, 1, 2, 2, 3]))


def eigmax_is_first(rng, a):
    return {"a": a + a.conj().T}


none_is_above_eigmax = none_is_below_eigmin = eigmin_is_last = eigmax_is_first


def eigenvalues_descend(rng, a, j, k):
    return {"a": a + a.conj().T, "j": _place(rng), "k": _place(rng)}


def later_eigenvalues_are_smaller(rng, a, k):
    return {"a": a + a.conj().T, "k": _place(rng)}


earlier_eigenvalues_are_larger = later_eigenvalues_are_smaller


def eigenvalues_are_roots(rng, a, d):
    """The entries of d, in order or not, along the axes of a reflection that has whole entries or halves."""
    d = d.real if rng.random() < 0.3 else -np.sort(-d.real, axis=0)
    turn = np.eye(len(d))[rng.sample(range(len(d)), len(d))]
    turn = (
        turn @ np.array([[1 + 1j, 1 - 1j, 0], [1 - 1j, 1 + 1j, 0], [0, 0, 2]])[: len(d), : len(d)] / 2
        if np.iscomplexobj(a) and len(d) > 1
        else turn
    )
    return {"a": turn @ np.diag(d.ravel()) @ turn.conj().T, "d": d}


def courant_fischer(rng, a, b, c, k):
    return {
        "a": a + a.conj().T,
        "b": b * rng.randint(0, 1),
        "c": c.real + rng.randint(-3, 7),
        "k": _place(rng),
    }


def weyl(rng, a, b, c):
    return {"a": a + a.conj().T, "b": b + b.conj().T, "c": c.real + rng.randint(0, 6)}
