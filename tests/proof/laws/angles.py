import numpy as np

from workings.tests.proof.laws.reasons import DEFINED

REDUNDANT = {(law, 1): DEFINED for law in ("cos_of_arctan", "sin_of_arctan", "arctan_is_odd")}


def arctan_of_tan(rng, a, angle):
    """The angles that are drawn are eighths of a turn, whose tangents are these."""
    return {"a": np.array([[rng.randint(-1, 1)]])}
