"""Contracts, and the Hypothesis tests that hold `impl` to `derivations`."""
