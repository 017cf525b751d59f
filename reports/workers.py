"""Moved to `workers.pool`."""

from ..workers.pool import Progress, Workers

__all__ = ["Progress", "Workers"]
