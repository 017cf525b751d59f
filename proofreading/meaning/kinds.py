"""How likely a name is to be a real, a vector, a row or a matrix, by its type, its uses and the hints."""

from collections import defaultdict
from collections.abc import Iterable

from .expressions import Expression, Letter
from .hints import Hint
from .letters import Habits

Costs = dict[str, float]  # a kind that is left out is impossible

_OF_REALS = ("sin", "cos", "tan", "sqrt", "log", "arctan")
_TWO = Expression("number", (), "2")


def family(letter: Letter) -> Letter:
    """The same for `x_k` and `x_{k+1}`, which are of one kind."""
    return Letter(letter.stem, letter.font, (), ("",) * len(letter.lower), ("",) * len(letter.upper))


class Usage:
    """What the formulas of one section show of its names."""

    def __init__(self, habits: Habits, sides: Iterable[Expression], mentions_matrices: bool) -> None:
        self._habits = habits
        self._signs: dict[Letter, set[str]] = defaultdict(set)
        self._variables: dict[Letter, set[Letter]] = defaultdict(set)
        self.has_matrices = mentions_matrices
        for part in (part for side in sides for part in side.walk()):
            self._survey(part)

    def _note(self, part: Expression, sign: str) -> None:
        if part.head == "name":
            self._signs[family(part.label)].add(sign)
        elif part.head in ("add", "sub", "neg"):
            for term in part.parts:
                self._note(term, sign)

    def varies_with(self, letter: Letter) -> set[Letter]:
        """As a dot over it, an argument after it or a derivative of it shows."""
        return self._variables[letter]

    def _survey(self, part: Expression) -> None:
        if part.head == "name" and part.label.marks[:1] in (("dot",), ("ddot",)):
            self._variables[part.label._replace(marks=part.label.marks[1:])].add(Letter("t"))
        elif part.head == "use" or (part.head == "slope" and part.parts[0].head == "name"):
            letter = part.label[0] if part.head == "use" else part.parts[0].label
            self._variables[letter].update(*(each.letters - {letter} for each in part.parts))
        if part.head in ("transpose", "tr", "det", "norm", "inner"):
            self.has_matrices = True
            for inner in part.parts:
                self._note(inner, "array")
        elif part.head == "pow" and part.parts[1].head == "neg":
            self._note(part.parts[0], "inverted")
        elif part.head in ("div", "pow", "loop", *_OF_REALS):
            for inner in part.parts[part.head not in _OF_REALS :]:
                for factor in (
                    inner.parts if inner.head == "product" and not inner.has("transpose") else [inner]
                ):
                    self._note(factor.parts[0] if factor.parts[1:] == (_TWO,) else factor, "real")
        elif part.head == "product" and part.parts[-2].head == "transpose":
            self._note(part.parts[-1], "vector")
        elif part.head == "slope" and part.label == "∇" and part.parts[1:]:
            self._note(part.parts[1], "vector")

    def learn(self, letter: Letter, kind: str) -> None:
        """From a line that was read."""
        if kind == "vector":
            self._signs[family(letter)].add(kind)

    def is_surely_real(self, letter: Letter, hint: Hint) -> bool:
        """Whether it may be taken to commute, though it is a capital, or stands after a matrix."""
        signs, habits = self._signs[family(letter)], self._habits
        if (
            hint.kind == "real"
            or "real" in signs
            or letter.font == "text"
            or (letter.stem[1:] and letter.stem.islower())
        ):
            return True
        if letter.stem == "Sigma" and not letter.scripts:  # which may also be a sum
            return False
        if letter.is_capital:
            is_entry = len(letter.lower) > 1 and "inverted" not in signs
            return habits.has_bold_matrices or is_entry or not (self.has_matrices or "inverted" in signs)
        return habits.has_bold_vectors or bool(letter.scripts) or letter.stem in "hijkmnst"

    def costs(self, letter: Letter, hint: Hint) -> Costs:
        signs, habits = self._signs[family(letter)], self._habits
        if letter.font == "bold":
            costs = (
                {"matrix": 0, "vector": 2, "row": 4}
                if letter.is_capital
                else {"vector": 0, "row": 3, "matrix": 3}
            )
        elif letter.is_capital:
            costs = {"matrix": 2 if habits.has_bold_matrices else 0, "real": 1, "vector": 2, "row": 4}
        else:
            costs = {"real": 0, "vector": 2 if habits.has_bold_vectors else 0.5, "row": 4, "matrix": 4}
        found: Costs = {"matrix": 0} if letter == Letter("Sigma") else dict(costs)
        if hint.kind in ("real", "vector", "row", "matrix"):
            found = {kind: cost + 3 for kind, cost in found.items() if kind != "real"} | {hint.kind: 0}
            return {hint.kind: 0} if hint.sizes else found
        if "real" in found and "array" in signs:
            del found["real"]
        elif "real" in found and "real" in signs:
            found = {kind: cost + 2 for kind, cost in found.items()} | {"real": 0}
        elif "real" in found and "vector" in signs and not letter.is_capital:
            found |= {"vector": 0, "real": 1.5}
        return found
