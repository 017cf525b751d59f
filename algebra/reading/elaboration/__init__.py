"""A syntax tree to a term. Each kind of node has one rule, and the shapes decide between its meanings.

Where the shapes allow two, a rule asks the elaborator to `choose`, and is run once for each. Where one of
them is beyond the notation, it calls `doubt`, and the text is unreadable.
"""

from . import binders, brackets, calls, derivatives, indices, invocations, leaves, primes, products, scripts

_MODULES = (binders, brackets, calls, derivatives, indices, invocations, leaves, primes, products, scripts)
RULES = {kind: rule for module in _MODULES for kind, rule in module.RULES.items()}
