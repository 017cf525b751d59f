"""From LaTeX to `passages`: the relations of a document with their places in its argument, and its prose.

A display passes through `decorations`, `pieces` and `displays`, which find its statements. No sign of a
display is dropped without being listed.
"""
