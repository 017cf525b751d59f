"""The search for values that meet a claim's hypotheses, and among them for a counterexample.

`hunts` runs the phases, as `trials` of points. `plans` picks sizes and `styles`, `unknowns` draws each value,
and `sampling` repairs a point until it is in the claim's `domains`. `edges` and `ties` aim at the points that
draws would miss. `evidence` says whether what held is enough to be called tested.
"""
