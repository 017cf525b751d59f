import pytest

from workings.algebra import Scope, ShapeError, Unreadable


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
