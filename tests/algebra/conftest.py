import numpy as np
import pytest

from workings.algebra.evaluation import evaluate

SIZES = {"n": 3, "d": 2, "m": 4, "k": 2}


def pytest_generate_tests(metafunc):
    """A test of `typed` and its `meaning` runs on each row of the text file that is named like its module."""
    if not {"declarations", "typed", "meaning"} <= set(metafunc.fixturenames):
        return
    path, rows, declarations, is_new = metafunc.definition.path, [], [], True
    names = [path.stem.removeprefix("test_"), *getattr(metafunc.module, "MORE_ROWS", ())]
    texts = (path.with_name(f"{name}.txt").read_text("utf-8") for name in names)
    for line in "".join(texts).splitlines():
        if line.startswith("let "):
            declarations, is_new = [line] if is_new else [*declarations, line], False
        elif " ⟹ " in line and not line.startswith("#"):
            typed, meaning = line.split(" ⟹ ")
            is_new = True
            rows.append(pytest.param(declarations, typed, meaning, id=typed))
    metafunc.parametrize(("declarations", "typed", "meaning"), rows)


def value_of(term, seed=0):
    """The term at values that depend only on each symbol's name and the seed."""
    values = {}
    for symbol in term.symbols:
        random = np.random.default_rng([seed, *symbol.name.encode()])
        entries = random.integers(-40, 40, (2, *symbol.shape.at(SIZES))) / 8 + 1 / 16
        value = entries[0] + 1j * entries[1] if "complex" in symbol.qualifiers else entries[0]
        values[symbol.name] = abs(value) if "positive" in symbol.qualifiers else value
    return evaluate(term, values, SIZES).to_array()


@pytest.fixture(scope="session")
def agree():
    """Whether two terms have one shape, and the same values at two points."""

    def agree(a, b):
        return a.shape == b.shape and all(
            np.allclose(value_of(a, seed), value_of(b, seed)) for seed in (0, 1)
        )

    return agree
