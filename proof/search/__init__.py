"""Looks for certificates. Nothing here is trusted: a mistake can only make the kernel reject a proof.

strategy.py says what is tried, in what order. ledger.py records what has been shown. rewriting.py and
completion.py reason about equations, and signs.py about inequalities. exploration.py lists, for each kind of
atom, the file that knows its laws.
"""

from .explanations import explain
from .strategy import find_proof

__all__ = ["explain", "find_proof"]
