"""Text to terms, in one grammar for plain, NumPy, MATLAB, Unicode and LaTeX spellings.

`parsing` knows no shapes, and makes a `tree` that keeps each ambiguity as a node. `elaboration` turns the
tree into a term, and unifies shapes on the way. `readings` does so once for each way to take the text, and
insists that one is left. Claims, notes and answers all take this path. No text is ever evaluated.
"""
