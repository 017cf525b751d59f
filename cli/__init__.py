"""Arguments, progress and printing."""
