from workings.tests.proof.laws.reasons import DEFINED

REDUNDANT = {("root_is_nonnegative", 1): DEFINED, ("square_root", 1): DEFINED}


def square_root(rng, a, root):
    return {"a": root @ root}
