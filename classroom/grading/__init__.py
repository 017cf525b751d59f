"""Grades a class's code: finds the submissions, runs each in a sandbox, and turns verdicts into marks."""
