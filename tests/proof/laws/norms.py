import numpy as np

_REAL = "a median of complex entries is rejected, so the law cannot be applied to them"
REDUNDANT = {
    ("median_of_multiple", 1): _REAL,
    ("median_after_translation", 1): _REAL,
    ("median_minimises_norm1", 1): "an imaginary part only takes the centre further from each real entry",
}


def rownorms_from_gram(rng, a, b):
    """The same columns in reverse, with zeros to make up the width."""
    width = min(a.shape[1], b.shape[1])
    shared = a[:, :width]
    return {"a": shared @ np.eye(width, a.shape[1]), "b": -shared[:, ::-1] @ np.eye(width, b.shape[1])}
