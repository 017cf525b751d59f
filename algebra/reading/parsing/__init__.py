"""Text to a syntax tree. It needs to know which words are names, and nothing of their shapes.

`lexer` cuts the text into tokens, and `words` finds the names among them. `grammar` reads sums, products and
scripts, and leaves each atom to `brackets` or `commands`.
"""

from collections.abc import Callable

from ..source import Token
from ..tree import Formula
from . import brackets, commands
from .grammar import RELATION_SIGNS, SIGNS, Parser
from .lexer import Lexer
from .words import find_names

_ATOMS = brackets.ATOMS | commands.ATOMS
_NEEDS_MORE = frozenset((*SIGNS, *RELATION_SIGNS, "+", "-", "^", "**", "_"))


def parse(lexer: Lexer, is_known: Callable[[str], bool], is_chain: bool = False) -> Formula:
    """An expression, or a chain of relations. Runs of letters are split into known names."""
    source = lexer.source
    _check_ending(lexer, lexer.tokens)
    tokens = find_names(source, lexer.tokens, is_known)
    tree = Parser(source, tokens, lexer.is_tex, is_known, _ATOMS).whole(is_chain)
    return Formula(source, tokens, tree, lexer.is_tex, lexer.is_numpy)


def _check_ending(lexer: Lexer, tokens: list[Token]) -> None:
    if not tokens:
        raise lexer.source.unreadable("there is nothing to read")
    is_script = any(token.text in ("^", "_", "lambda") for token in tokens[-2:-1])  # A^+, [v]_×, lambda_
    if tokens[-1].text in _NEEDS_MORE and not is_script:
        raise lexer.source.unreadable(f"the text ends after {tokens[-1].text}", tokens[-1].at)
