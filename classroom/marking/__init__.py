"""Marks a table of typed answers from `exam.json` alone."""
