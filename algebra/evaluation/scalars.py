"""Moved to `algebra/exact/`."""

from ..exact.scalars import *  # noqa: F403
