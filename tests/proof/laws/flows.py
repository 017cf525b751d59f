import numpy as np

from workings.proof.kernel.polynomials import constant


def expm_of_commuting_sum(rng, a, b):
    return {"b": a @ a - rng.randint(-1, 1) * a} if rng.random() < 0.7 else {}


def exponentials_intertwine(rng, a, x, b):
    eye, c = np.eye(len(b)), rng.randint(-1, 1)
    return {"x": a, "b": a} if a.shape == b.shape else {"a": c * np.eye(len(a)), "b": c * eye}


def series_ends(rng, a, x, parts):
    return {"a": np.triu(a, rng.randint(0, 1)), "parts": constant(rng.randint(1, 3))}
