"""The search for values that meet a claim's hypotheses, and among them for a counterexample."""
