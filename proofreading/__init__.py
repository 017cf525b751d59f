"""Reads a whole document as it is, and says which of its lines are wrong.

`sources` turns files into plain LaTeX, and `layout` finds its relations. Those whose names all have a
`% let` are `declared`, and read strictly. For the others, `meaning` infers what the names are and what each
line rests on, and `deciding` raises an alarm only with evidence. `commands` joins these.
"""
