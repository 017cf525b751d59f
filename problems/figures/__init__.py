"""Drawings for the problems, a module for each topic."""
