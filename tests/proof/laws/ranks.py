import numpy as np


def rank_as_trace(rng, a, pseudoinverse):
    """Ones down part of the diagonal, mixed by a matrix whose inverse is whole."""
    ones = np.eye(*a.shape) * [rng.randint(0, 1) for _ in a.T]
    mixing = np.eye(len(a)) + np.triu(a @ pseudoinverse, 1)
    return {"a": mixing @ ones, "pseudoinverse": ones.T @ np.linalg.inv(mixing).round()}
