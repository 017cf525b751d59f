import numpy as np

from workings.tests.proof.laws.reasons import SINGULAR

REDUNDANT = {("determinant_of_power", 1): SINGULAR}


def determinant_with_null_vector(rng, a, v):
    return {"a": a @ ((v.conj().T @ v) * np.eye(len(v)) - v @ v.conj().T)}
