import numpy as np


def gram(a):
    return a.conj().T @ a


def schur_product(rng, a, b):
    return (
        {"a": gram(a)}
        if rng.random() < 0.3
        else {"b": gram(b)}
        if rng.random() < 0.3
        else {"a": gram(a), "b": gram(b)}
    )


determinant_of_semidefinite_sum = schur_product


def trace_of_orthogonal(rng, a):
    """A signed permutation, or one with phases."""
    phases = [1, -1, 1j] if np.iscomplexobj(a) else [1, -1]
    return {"a": np.eye(len(a))[rng.sample(range(len(a)), len(a))] * [rng.choice(phases) for _ in a]}
