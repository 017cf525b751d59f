"""Writes a result as a function in NumPy, PyTorch or JAX, and runs it against the exact evaluator.

`expressions` and `products` write the formulas, in the words that `libraries` gives them. `modules` puts them
in a function, and `trials` checks it.
"""

from .libraries import LIBRARIES, NoCode
from .trials import checked_code

__all__ = ["LIBRARIES", "NoCode", "checked_code"]
