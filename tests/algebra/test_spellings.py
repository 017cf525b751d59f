from pathlib import Path

import pytest

from workings.algebra import Scope, ShapeError, Unreadable


def rows():
    declarations, is_new = [], True
    for line in (Path(__file__).parent / "spellings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("let "):
            declarations, is_new = [line] if is_new else [*declarations, line], False
        elif " ⟹ " in line and not line.startswith("#"):
            typed, meaning = line.split(" ⟹ ")
            is_new = True
            yield pytest.param(declarations, typed, meaning, id=typed)


@pytest.mark.parametrize(("declarations", "typed", "meaning"), list(rows()))
def test_an_answer_is_read_as_it_was_meant(declarations, typed, meaning, agree):
    scope = Scope(declarations, undeclared_are_real=True)
    if meaning in ("?", "2?", "!"):
        with pytest.raises(ShapeError if meaning == "!" else Unreadable) as refusal:
            print(scope.read_answer(typed, None))
        assert refusal.value.place.column
        assert meaning != "2?" or (" could " in refusal.value.cause and " or " in refusal.value.cause)
    else:
        key = scope.read(meaning)
        answer = scope.read_answer(typed, key)
        assert set(answer.symbols) <= set(scope.symbols), answer
        assert agree(key, answer), answer
