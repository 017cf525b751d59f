"""Moved to `algebra/exact/`."""

from ..exact.matrices import *  # noqa: F403
from ..theories.kronecker import _kron as kron  # noqa: F401
