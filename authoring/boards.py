"""The blackboard on which a derivation is written, in the notation, one checked step at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, wraps
from typing import Self

from ..algebra.claims import Relation, Sign
from ..algebra.errors import InputError
from ..algebra.scope import Scope
from ..algebra.sizes import Shape
from ..algebra.terms import Named, Symbol, Term
from ..proof.standings import Standing
from .blocks import Block, Chain, Conclusion, Definitions, Hypotheses, Prose, Step
from .notebook import to_markdown
from .results import Mistake, Result, Results, exact_value, expanded, instantiate, meaning

Formula = str | Term
Mistakes = Mapping[str, Formula | tuple[Formula, float]]


class Board:
    """Records a derivation. Words are LaTeX, formulas are in the notation, and SymPy computes results."""

    def __init__(self) -> None:
        self.scope = Scope()
        self.blocks: list[Block] = []
        self.results = Results()

    @property
    def steps(self) -> list[Step]:
        return [
            step for block in self.blocks if isinstance(block, Chain | Conclusion) for step in block.steps
        ]

    def read(self, formula: Formula, like: Shape | None = None) -> Term:
        return self.scope.read(formula, like=like) if isinstance(formula, str) else formula

    def let(self, *declarations: str) -> None:
        """Declares symbols, or names, without printing them: the question has introduced them."""
        for declaration in declarations:
            self.scope.declare(declaration)

    def define(self, **formulas: Formula) -> None:
        """Names formulas, and prints them."""
        names = [self.scope.bind(name, self.read(formula)) for name, formula in formulas.items()]
        self.blocks.append(Definitions(tuple(names)))

    def given(self, *hypotheses: str, shown: bool = True) -> None:
        relations = [relation for text in hypotheses for relation in self.scope.relations(text)]
        for relation in relations:
            self.scope.assume(relation)
        if shown and relations:
            self.blocks.append(Hypotheses(tuple(relations)))

    @contextmanager
    def supposing(self, *hypotheses: str, shown: bool = True) -> Iterator[None]:
        """Hypotheses, and whatever is declared meanwhile, that last only for the `with` block."""
        outer, self.scope = self.scope, self.scope.copy()
        self.given(*hypotheses, shown=shown)
        yield
        self.scope = outer

    def say(self, latex: str) -> None:
        """Words that lead to the next formula."""
        self.blocks.append(Prose(latex))

    def explain(self, latex: str) -> None:
        """An argument in words. It is marked `prose`, because nothing checks it."""
        self.blocks.append(Prose(latex, Standing.PROSE))

    def chain(self, start: Formula) -> "Line":
        chain = Chain([])
        self.blocks.append(chain)
        return Line(self, chain, self.read(start))

    def state(self, name: str, formula: Formula) -> "Line":
        """Names a formula, and starts a chain with that definition."""
        named = self.scope.bind(name, self.read(formula))
        return self.chain(named).equals(named.body)

    def result(self, name: str, mistakes: Mistakes | None = None) -> Result:
        """What a name stands for, as a result. For values that the steps before it have checked."""
        (body,) = self.read(name).parts
        return self._record_result(name, body, mistakes)

    def conclusion(self, *statements: str) -> None:
        """Frames what has been shown. Each statement is checked on its own."""
        relations = (relation for text in statements for relation in self.scope.relations(text))
        self.blocks.append(
            Conclusion([Step(self.scope.claim("conclusion", (each,)), "") for each in relations])
        )

    def work(self, derivation: "Board") -> Mapping[str, Result]:
        """Prints another board here and carries on from it, with its symbols."""
        results = self.recall(derivation)
        self.blocks += derivation.blocks
        return results

    def recall(self, derivation: "Board") -> Mapping[str, Result]:
        """Carries on from another board without printing it again."""
        self.scope = derivation.scope.copy()
        self.results |= derivation.results
        return derivation.results

    def disprove(self, statement: str) -> None:
        """Searches for a counterexample to an equation, and works out both sides on it."""
        from ..proof.prover import counterexample

        (relation,) = self.scope.relations(statement)
        found = counterexample(self.scope.claim("counterexample", (relation,)))
        if found is None:
            raise InputError(f"found no counterexample to {statement}")
        numbers = Board()
        numbers.define(**found.values)
        names = numbers._values((*relation.left.symbols, *relation.right.symbols), {})
        sides = (instantiate(side, names) for side in (relation.left, relation.right))
        left, right = (numbers.chain(side).evaluates() for side in sides)
        numbers.chain(left.start).differs_from(right.start, "the two sides differ")
        self.blocks += [block for block in numbers.blocks if block != Chain([])]

    def instance(self, result: Result, **values: Formula) -> Term:
        """A result of another board. Its symbols take these values, or else what has their name here."""
        return instantiate(expanded(result.term), self._values(result.term.symbols, values))

    def substituted(self, formula: Formula, values: Mapping[str, Formula]) -> Term:
        """The formula with these parts replaced, and tidied by SymPy."""
        from .solving import tidied

        parts = {self.read(part): value for part, value in values.items()}
        new = {part: self.read(value, like=part.shape) for part, value in parts.items()}
        return tidied(self.read(formula).replace(new))

    def coefficient(self, formula: Formula, variable: str) -> Term:
        """What multiplies the variable in a formula of degree one in it, as SymPy finds it."""
        from .solving import coefficient

        return coefficient(self.read(formula), self.read(variable))

    def derivative(self, function: Formula, variable: str) -> Term:
        """The gradient, as SymPy finds it."""
        from .solving import derivative

        return derivative(self.read(function), self.read(variable))

    def solve(self, equation: str, unknown: str) -> Term:
        """The one solution, as SymPy finds it. Write several equations as one between vectors."""
        from .solving import solve

        (relation,) = self.scope.relations(equation)
        return solve(relation, self.read(unknown))

    def roots(self, equation: str, unknown: str) -> list[Term]:
        """Every solution for a real unknown, in SymPy's order."""
        from .solving import roots

        (relation,) = self.scope.relations(equation)
        return roots(relation, self.read(unknown))

    def simplified(self, formula: Formula) -> Term:
        """The formula multiplied out and collected, as SymPy finds it."""
        from .solving import simplified

        return simplified(self.read(formula))

    def eigenpairs(self, matrix: Formula) -> list[tuple[Term, Term]]:
        """The eigenvalues of an explicit matrix, largest first, each with an eigenvector."""
        from .solving import eigenpairs

        return eigenpairs(self.read(matrix))

    def _repr_markdown_(self) -> str:
        return to_markdown(self.blocks)

    def _record_result(self, name: str, term: Term, mistakes: Mistakes | None) -> Result:
        declared = []
        for description, mistake in (mistakes or {}).items():
            formula, credit = mistake if isinstance(mistake, tuple) else (mistake, 0.0)
            declared.append(Mistake(description, self.read(formula), credit))
        self.results[name] = Result(name, term, tuple(declared), self.scope.symbols)
        return self.results[name]

    def _values(self, symbols: Iterable[Symbol], chosen: Mapping[str, Formula]) -> dict[Symbol, Term]:
        return {symbol: self.read(chosen.get(symbol.name, symbol.name)) for symbol in symbols}


class Line:
    """Where a chain has got to. Each method adds a step, with its reason in LaTeX."""

    def __init__(self, board: Board, chain: Chain, start: Term) -> None:
        self._board, self._chain = board, chain
        self.start = self.end = start

    def equals(self, formula: Formula, reason: str = "") -> Self:
        return self._step("=", formula, reason)

    def differs_from(self, formula: Formula, reason: str = "") -> Self:
        return self._step("!=", formula, reason)

    def at_least(self, formula: Formula, reason: str = "") -> Self:
        return self._step(">=", formula, reason)

    def at_most(self, formula: Formula, reason: str = "") -> Self:
        return self._step("<=", formula, reason)

    def exceeds(self, formula: Formula, reason: str = "") -> Self:
        return self._step(">", formula, reason)

    def is_below(self, formula: Formula, reason: str = "") -> Self:
        return self._step("<", formula, reason)

    def puts_in(self, reason: str = "put in the numbers") -> Self:
        """The same formula, with each name replaced by what it stands for."""
        names: dict[Term, Term] = {part: meaning(part) for part in self.end.walk() if isinstance(part, Named)}
        return self._if_new(self.end.replace(names), reason)

    def evaluates(self, reason: str = "") -> Self:
        """The exact value of a formula that has only numbers in it."""
        return self._if_new(exact_value(self.end), reason)

    def simplifies(self, reason: str = "multiply out and collect") -> Self:
        return self._if_new(self._board.simplified(self.end), reason)

    def conclude(self, name: str, mistakes: Mistakes | None = None) -> Result:
        """Makes the chain's last line a result, with the wrong formulas (and their credit) that miss it."""
        return self._board._record_result(name, self.end, mistakes)

    def _if_new(self, term: Term, reason: str) -> Self:
        return self if str(term) == str(self.end) else self.equals(term, reason)

    def _step(self, sign: Sign, formula: Formula, reason: str) -> Self:
        relation = Relation(self.end, sign, self._board.read(formula, like=self.end.shape))
        self._chain.steps.append(Step(self._board.scope.claim("step", (relation,)), reason))
        self.end = relation.right
        return self


def derivation(write: Callable[[Board], None]) -> Callable[[], Board]:
    """Decorates a function that fills a board. It runs once, when its board is first asked for."""

    @cache
    @wraps(write)
    def board() -> Board:
        filled = Board()
        write(filled)
        return filled

    return board
