from workings.proof.kernel.theories.angles import PI
from workings.proof.kernel.theories.arithmetic import IMAGINARY
from workings.tests.proof.laws.reasons import DEFINED

REDUNDANT = {
    **{(law, 1): DEFINED for law in ("power_of_positive", "exp_of_log", "log_of_product")},
    ("log_of_product", 2): DEFINED,
}


def log_of_exp(rng, a):
    """Only whole turns have a positive exp without being real."""
    return {"a": rng.choice([a, IMAGINARY.poly * PI.poly * 2])}
