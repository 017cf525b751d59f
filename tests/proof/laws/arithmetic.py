import numpy as np

from workings.tests.proof.laws.reasons import DEFINED, SINGULAR

REDUNDANT = {
    ("inverse_on_the_left", 1): DEFINED,
    ("inverse_on_the_right", 1): DEFINED,
    ("power_of_multiple", 1): SINGULAR,
}


def zero_between(rng, a):
    return {"a": a * rng.randint(0, 1)}


def power_of_idempotent(rng, a, k):
    """The first rows of the identity, with anything to the right of them."""
    rank = rng.randint(0, len(a))
    return {"a": np.block([[np.eye(rank), a[:rank, rank:]], [0 * a[rank:]]])}


def powers_intertwine(rng, a, x, b, k):
    """x takes an eigenvector of b to one of a, and both matrices may be singular."""
    a, b, corner = np.triu(a), np.triu(b), np.zeros(x.shape)
    corner[0, -1] = 1
    b = b + (a[0, 0] - b[-1, -1]) * np.eye(len(b))
    return {"a": a, "x": corner, "b": b}
