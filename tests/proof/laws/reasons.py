"""Why a premise may be dropped from a law without harm."""

DEFINED = "the conclusion is defined only if this holds, and the checker requires that it is defined"
SINGULAR = "a negative power of a singular base is 0 in the kernel, and so both sides are"
SMALL = "the conclusion is defined only if this holds, unless the matrix is so small that it has a formula"
