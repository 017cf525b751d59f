"""Reads the LaTeX that pages are written in, so that it can be set without TeX."""
