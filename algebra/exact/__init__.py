"""Exact arithmetic on FLINT's matrices and on dual numbers. The kernel never uses it."""
