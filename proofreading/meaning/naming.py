"""One reading of the names of a problem: as symbols, entries, members, defined names or unknown values."""

import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count

from ...algebra.errors import ShapeError, Unreadable
from ...algebra.names import parse_name
from ...algebra.sizes import ONE, Shape, Size
from ...algebra.terms import Constant, Dimension, Symbol
from ...algebra.theories import QUALIFIERS
from .expressions import Expression, Letter
from .hints import Hint
from .kinds import Costs, family
from .problems import Definition, Problem
from .sketches import Sizes, Sketch, Unknown, exact, kind_of

UNKNOWN_VALUE = "a part of it is not defined"
_SQUARE_IN_PROSE = ("symmetric", "posdef", "psd", "skew", "orthogonal", "diagonal")


class Names:
    """`choices` overrule the likeliest option. Those that are met are kept in `options` and `consulted`."""

    def __init__(self, problem: Problem, choices: Mapping[Hashable, str]) -> None:
        self.problem, self.choices, self.sizes = problem, choices, Sizes()
        self.options: dict[Hashable, Costs] = {}
        self.consulted: list[Hashable] = []
        self.doubts: list[str] = []  # why a failure may be no error
        self.unknowns: dict[Hashable, Sketch] = {}
        self.spellings: dict[Hashable, str] = {}
        self.origins: set[int] = set()  # of the definitions that were used
        self.bound: dict[Letter, Sketch] = {}  # parameters, and the values of indices
        self.indices: dict[str, tuple[Sketch, Size]] = {}  # with how many values each has
        self._expanding: list[Definition] = []

    def sketch(self, expression: Expression) -> Sketch:
        raise NotImplementedError

    def choose(self, key: Hashable, costs: Costs) -> str:
        costs = self.options.setdefault(key, costs)
        self.consulted.append(key)
        return self.choices[key] if self.choices.get(key) in costs else min(costs, key=costs.__getitem__)

    def spell(self, key: Hashable, wish: str) -> str:
        if key not in self.spellings:
            taken = {parse_name(each) for each in self.spellings.values()}
            tries = (f"{wish}{'' if '_' in wish else '_'}v{n}" if n > 1 else wish for n in count(1))
            self.spellings[key] = next(each for each in tries if parse_name(each) not in taken)
        return self.spellings[key]

    @contextmanager
    def binding(self, values: Mapping[Letter, Sketch]) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, **values}
        yield
        self.bound = outer

    def kind(self, letter: Letter) -> str:
        costs = self.problem.usage.costs(letter, self.problem.hint(letter))
        return self.choose(family(letter)._replace(marks=letter.marks), costs)

    def shape(self, kind: str, sizes: tuple[str, ...] = ()) -> Shape:
        stated = [self._size(text) for text in sizes] + [self.sizes.unknown(), self.sizes.unknown()]
        rows = stated.pop(0) if kind in ("vector", "matrix") else ONE
        return Shape(rows, stated.pop(0) if kind in ("row", "matrix") else ONE)

    def _size(self, text: str) -> Size:
        if not re.fullmatch(r"(?:[1-9]\d{0,2}|[A-Za-z](?:_\w)?)(?:\+[1-9A-Za-z])?", text):
            return self.sizes.unknown()
        return sum(map(self.sizes.named, text.split("+")), Size(()))

    def name(self, letter: Letter, kind: str = "") -> Sketch:
        if letter in self.bound:
            return self.bound[letter]
        if (declared := self._declared(letter)) is not None:
            return declared
        if definition := self.problem.definitions.get(letter):
            return self.named(letter, definition)
        if letter == Letter("pi"):
            return exact(Constant("pi"))
        if letter.stem == "I" and not (letter.marks or letter.upper) and self._is_identity(letter):
            size = self._size(letter.lower[0]) if letter.lower else self.sizes.unknown()
            return Sketch("I", Shape(size, size))
        if letter == Letter(letter.stem) and letter.stem in self.problem.all_indices:
            return self.index(letter.stem)[0]
        if letter.stem in "ij" and not letter.scripts and letter.font != "bold":
            self.doubts.append(f"{letter.stem} may be the imaginary unit")
        return self._indexed(letter, kind)

    def _is_identity(self, letter: Letter) -> bool:
        is_sized = not letter.lower[1:] and all(
            re.fullmatch("[2-9dkmnprDKMN]", each) for each in letter.lower
        )
        is_sized |= bool(re.fullmatch(r"(\w)\\times\1", "".join(letter.lower)))
        if not is_sized or not (self.problem.usage.has_matrices or letter.font):
            return False
        return (
            self.choose(letter, {"identity": 0} if letter.font else {"identity": 0, "symbol": 5})
            == "identity"
        )

    def _declared(self, letter: Letter) -> Sketch | None:
        term = self.problem.scope.find(letter.spelling)
        if term is None or isinstance(term, Dimension):
            return None
        if not all(symbol.is_plain for symbol in term.symbols):
            raise Unreadable(f"{term} is read only where every name is declared")
        if self.spell(letter, letter.spelling) != letter.spelling:
            raise Unreadable(f"two names here could be the {term} that was declared")
        self.sizes.stated.update(*(symbol.size_names for symbol in term.symbols))
        definition = isinstance(term, Symbol) and self.problem.definitions.get(letter)
        if definition and self.sizes.shape(value := self.named(letter, definition)):
            self.sizes.alike(value.shape, term.shape)
            return value
        return exact(term)

    def expanded(self, definition: Definition) -> Sketch:
        if definition in self._expanding:
            raise Unreadable("a name is defined in terms of itself")
        self.origins.update(definition.origins)
        self._expanding.append(definition)
        value = self.sketch(definition.value)
        self._expanding.pop()
        return value

    def named(self, letter: Letter, definition: Definition) -> Sketch:
        value, hint = self.expanded(definition), self.problem.hint(letter)
        if not definition.parameters and value.head != "zero":
            costs = self.problem.usage.costs(letter, hint)
            if kind_of(self.sizes.shape(value)) == "real" and "real" not in costs:
                raise ShapeError("no shapes fit it")
        if any(each in self.bound for each in definition.value.letters) or self._has_bound_parameters():
            return value
        return Sketch("named", value.shape, (value,), self.spell(letter, letter.spelling))

    def _has_bound_parameters(self) -> bool:
        return any(letter != Letter(letter.stem) or letter.stem not in self.indices for letter in self.bound)

    def index(self, item: str) -> tuple[Sketch, Size]:
        if item in self.indices:
            return self.indices[item]
        if (key := ("index", item)) not in self.unknowns:
            spelling = self.spell(Letter(item), item.replace("'", "prime"))
            self.unknowns[key] = Sketch("index", label=Unknown(spelling, values=self.sizes.unknown()))
        return self.unknowns[key], self.unknowns[key].label.values

    def entry(self, whole: Sketch, items: tuple[str, ...]) -> Sketch:
        sizes = [size for size in self.sizes.shape(whole) if size != ONE]
        if len(sizes) != len(items):
            raise ShapeError("no shapes fit it")
        indices = [self.index(item) for item in items]
        for size, (_, values) in zip(sizes, indices, strict=True):
            self.sizes.equate(size, values)
        return Sketch("entry" if items[1:] else "component", parts=(whole, *(each[0] for each in indices)))

    def _indexed(self, letter: Letter, kind: str) -> Sketch:
        places, scripts = self.problem.indexing(letter), letter.scripts
        for item in (item for place, item in enumerate(scripts) if place not in places):
            if not self.indices.keys().isdisjoint(re.findall(r"(?<![A-Za-z\\])[A-Za-z](?![A-Za-z])", item)):
                raise Unreadable(f"the index {item} is read only where its family is declared")
        lower = tuple(scripts[place] for place in places if place < len(letter.lower))
        is_delta = letter == Letter("delta", lower=scripts) and len(scripts) == 2
        if is_delta and self.problem.all_indices.issuperset(scripts):
            size = self.sizes.unknown()
            return self.entry(Sketch("I", Shape(size, size)), scripts)
        kind = kind or self.kind(letter)
        if kind == "real" and 0 < len(lower) < 3:
            base = letter._replace(lower=tuple(item for item in letter.lower if item not in lower))
            whole = self.problem.whole(base, len(lower))
            wanted = "matrix" if lower[1:] else "vector"
            found = self.name(whole) if whole else None
            if found is None or kind_of(self.sizes.shape(found)).replace("row", "vector") != wanted:
                found = self._indexed(base._replace(font=f"entries {wanted}"), wanted)
            return self.entry(found, lower)
        items = [scripts[place] for place in places]
        base = letter.renamed(dict.fromkeys(items, ""))
        return self.unknown(base, base.spelling, kind, items, self.problem.hint(letter))

    def unknown(
        self, key: Hashable, wish: str, kind: str | Shape, items: list[str], hint: Hint | None = None
    ) -> Sketch:
        """A symbol, or a member of a family if it has an index."""
        if items[1:]:
            raise ShapeError(f"{wish} has more indices than a family or a matrix")
        if key not in self.unknowns:
            shape = kind if isinstance(kind, Shape) else self.shape(kind, hint.sizes if hint else ())
            said = hint.qualifiers if hint else ()
            qualifiers = frozenset(each for each in said if kind_of(shape) in QUALIFIERS[each].kinds)
            if not qualifiers.isdisjoint(_SQUARE_IN_PROSE):
                self.sizes.equate(*shape)
            is_random = bool(hint and hint.letter in self.problem.random)
            label = Unknown(self.spell(key, wish), qualifiers, self.sizes.unknown(), is_random)
            self.unknowns[key] = Sketch("symbol", shape, (), label)
        found = self.unknowns[key]
        if not items:
            return found
        position, values = self.index(items[0])
        self.sizes.equate(found.label.values, values)
        return Sketch("member", found.shape, (position,), found.label)

    def opaque(self, expression: Expression, letter: Letter, shape: Shape | None = None) -> Sketch:
        """What cannot be taken apart is some value, the same wherever it is written alike."""
        if definition := self.problem.definitions.get(expression):
            return self.expanded(definition)
        letters = expression.letters | {letter}
        if any(each in self.bound and each.stem not in self.indices for each in letters):
            raise Unreadable(f"{letter.spelling}(...) is not defined")
        mentioned = {item for each in letters for item in (*each.scripts, each.stem)}
        if expression.head == "opaque":
            mentioned |= set(re.findall(r"(?<![A-Za-z\\])[A-Za-z]+", expression.label[1]))
        items = [item for item in self.indices if any(re.search(rf"\b{item}\b", each) for each in mentioned)]
        self.doubts.append(UNKNOWN_VALUE)
        kind = shape or self.choose(("value", letter), self.value_costs(letter))
        wish = letter._replace(
            lower=(*letter.lower, "of", *(each.stem for each in expression.ordered_letters))
        )
        return self.unknown((expression, *items), wish.spelling[:24], kind, items)

    def value_costs(self, function: Letter) -> Costs:
        """A function's value is a real more often than a name of its look is."""
        costs = self.problem.usage.costs(function, Hint(function))
        return (
            costs | {"real": 0, "vector": 1} if function.font != "bold" and not function.is_capital else costs
        )

    def is_unsure_real(self, factor: Expression, sketch: Sketch) -> bool:
        is_real = factor.head == "name" and sketch.head in ("symbol", "member") and sketch.shape.is_scalar
        return is_real and not self.problem.usage.is_surely_real(
            factor.label, self.problem.hint(factor.label)
        )
