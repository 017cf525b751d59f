from workings.tests.proof.laws.reasons import DEFINED

REDUNDANT = {("vec_of_reciprocal", 1): DEFINED}
