"""Tries every path through a series of choices, by running the same code once for each path."""

from collections.abc import Iterator


class Path:
    """The choices of one run. Past those that are set, it takes the first of each."""

    def __init__(self) -> None:
        self.steps: list[tuple[int, int]] = []  # each choice, and how many there were
        self._taken = 0

    def choose(self, count: int = 2) -> int:
        if self._taken == len(self.steps):
            self.steps.append((0, count))
        self._taken += 1
        return self.steps[self._taken - 1][0]

    def runs(self) -> Iterator[None]:
        """Yields before each run, until no choice that a run met is left untried."""
        while True:
            self._taken = 0
            yield
            while self.steps and self.steps[-1][0] + 1 == self.steps[-1][1]:
                self.steps.pop()
            if not self.steps:
                return
            choice, count = self.steps.pop()
            self.steps.append((choice + 1, count))
