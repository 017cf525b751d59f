# These trials give laws constants, for which some premises are idle. test_probability.py gives them chance.
_OF_CHANCE = "only a random argument needs it, as tests/proof/test_probability.py shows"

REDUNDANT = {
    ("vanishes_with_its_expectation", 1): _OF_CHANCE,
    ("cauchy_schwarz_for_expectations", 1): _OF_CHANCE,
    ("cauchy_schwarz_for_expectations", 2): _OF_CHANCE,
    ("mean_deviation_of_normal", 1): "only a random argument needs it: the law is of real normals",
}
