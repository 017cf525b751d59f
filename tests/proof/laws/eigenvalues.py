from .reasons import SMALL

REDUNDANT = {("eigenvectors_are_orthonormal", 1): SMALL, ("eigenvectors_diagonalise", 1): SMALL}


def eigenvectors_diagonalise(rng, a, choice):
    return {"a": a + a.conj().T}


eigenvectors_are_orthonormal = eigenvectors_diagonalise
