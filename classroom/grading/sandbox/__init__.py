"""Runs students' code where it can harm nobody.

The grader's side starts at `callers`. `server`, `landlock`, `seccomp` and `kernel` run on the other side.
"""
