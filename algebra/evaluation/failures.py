"""Moved to `algebra/exact/`."""

from ..exact.failures import *  # noqa: F403
