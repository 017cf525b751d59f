"""The only code that can make a Theorem. It checks a certificate, and searches for nothing.

The core is polynomials.py, statements.py, reading.py, logic.py, wellformed.py and checker.py.
The other files are tables.
"""

from .checker import Certificate, Step, Theorem
from .polynomials import Rejected

__all__ = ["Certificate", "Rejected", "Step", "Theorem"]
