"""Exact arithmetic on FLINT's matrices and on dual numbers. It knows no terms, and the kernel never uses it."""
