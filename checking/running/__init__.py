"""Loads and calls a user's function. Nothing here imports more than NumPy, so it can run in a sandbox."""
