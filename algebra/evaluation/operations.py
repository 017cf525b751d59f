"""Moved to `algebra/theories/`."""

from ..exact.duals import assemble, minus, times  # noqa: F401
from ..theories import PRIMITIVES

OPERATIONS = {name: record.exact for name, record in PRIMITIVES.items()}
