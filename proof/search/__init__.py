"""Looks for certificates. Nothing here is trusted: a mistake can only make the kernel reject a proof.

strategy.py runs a search in rounds of rising effort, and at each point asks agenda.py which tactics are due.
The files of theories/ put theirs on the agenda. A tactic acts on a `Search` (state.py), which records what
has been shown (ledger.py) and turns equations into rewrites (rewriting.py, completion.py).
"""

from . import hypotheses as hypotheses
from . import indirect as indirect
from . import nested_inverses as nested_inverses
from . import nonvanishing as nonvanishing
from . import positivity as positivity
from . import theories as theories
from .explanations import explain
from .strategy import find_proof

__all__ = ["explain", "find_proof"]
