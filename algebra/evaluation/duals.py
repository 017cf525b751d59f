"""Moved to `algebra/exact/`."""

from ..exact.duals import *  # noqa: F403
