"""Text to terms, in one grammar for plain, NumPy, MATLAB, Unicode and LaTeX spellings.

`lexer` cuts the text into tokens and `words` finds the names among them. `parser` reads the tokens, with
`products`, `brackets` and `functions`, and `builder` makes the terms. `readings` runs the parser once for
each way to take the text, and insists on exactly one. No text is ever evaluated.
"""
