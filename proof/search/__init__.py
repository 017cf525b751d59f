"""Looks for certificates. Nothing here is trusted: a mistake can only make the kernel reject a proof."""

from .explanations import explain
from .strategy import find_proof

__all__ = ["explain", "find_proof"]
