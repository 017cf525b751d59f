"""Fixtures for every test, and Hypothesis settings that keep the suite seeded and quick."""

import gc
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from workings.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Thousands of tests and their imports live to the end, so sweeping them for garbage only costs time."""
    gc.freeze()
    gc.set_threshold(50_000)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capfd):
    """Runs the command line in this process."""

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return Run(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def cases():
    return Path(__file__).parent / "tests" / "cases"
