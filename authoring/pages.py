"""One problem's page: its question, its working, its answers and its marking guide."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..algebra.errors import InputError
from ..algebra.terms import Named, Symbol, Term
from ..proof.standings import Standing
from .answers import Answer, FollowThrough, Numbers
from .blame import Degenerate
from .blocks import Block, Box, Definitions, Erratum, Figure, Heading, Listing, Prose, Table
from .boards import Board, Formula
from .boxing import Options, formula_answer, is_refuted, option_answer
from .results import Mistake, Result, exact_value, expanded, instantiate, unmet_declaration


class Page(Board):
    """A board with a question above it. Words are LaTeX, and formulas are in the notation."""

    def __init__(
        self, id: str, points: float = 0, data: Path | None = None, given: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        self.id = id
        self.data = data  # the user's own images and arrays, if any
        self.given_values = dict(given or {})  # a variant's drawn parameters, already named on the board
        self.question: list[Block] = []
        self.answers: list[Answer] = []
        self.marking_scheme = ""
        self.slips: list[str] = []
        self.unsupported: list[str] = []  # findings that the data did not bear out
        self._points = points
        for name, text in self.given_values.items():
            self.scope.bind(name, self.read(text))

    @property
    def points(self) -> float:
        """All that the problem is worth. What the typed answers leave is for the written working."""
        return max(self._points, sum(answer.points for answer in self.answers))

    def ask(self, latex: str, *shown: str | Block) -> None:
        """Adds to the question: words, then the values of these names, or figures and tables."""
        names = [self.read(name) for name in shown if isinstance(name, str)]
        self.question.append(Prose(latex))
        if names:
            self.question.append(Definitions(tuple(name for name in names if isinstance(name, Named))))
        self.question += [block for block in shown if not isinstance(block, str)]

    def part(self, latex: str) -> None:
        self.blocks.append(Heading(latex))

    def erratum(self, latex: str) -> None:
        self.blocks.append(Erratum(latex))

    def show(self, *blocks: Figure | Table) -> None:
        self.blocks += blocks

    def listing(self, *definitions: Callable[..., object]) -> None:
        self.blocks.append(Listing(definitions))

    def observe(self, evidence: str, finding: str = "", *, holds: bool = True, **figures: Numbers) -> None:
        """Quotes an experiment's figures. The finding that follows is printed only if it `holds`."""
        if not holds:
            self.unsupported.append(finding)
            finding = "These data do not bear out the usual finding."
        self.blocks.append(Prose(f"{evidence} {finding}".strip(), Standing.OBSERVED))
        for name, value in figures.items():
            self._record(Answer(name, str(value), "", "", "measurement", value))

    def guide(self, scheme: str, *slips: str) -> None:
        """How to share out the points, and those mistakes that have no formula."""
        self.marking_scheme = scheme
        self.slips += slips

    def box(
        self, *results: Result, points: float = 0, decimals: int | None = None, conditions: Sequence[str] = ()
    ) -> None:
        """Frames results as final answers, each worth `points`.

        A decimal rounded to `decimals` places is then accepted too. With `conditions`, so is any value
        that meets them, such as an eigenvector of another length.
        """
        for result in results:
            answer = formula_answer(result, self.scope, conditions)
            self._frame(replace(answer, points=points, decimals=decimals))

    def choose(
        self, name: str, right: str, options: Options, *, points: float = 0, mistakes: Mapping[str, str] = {}
    ) -> None:
        """An answer that is one of `options`: words, or a mapping from what is typed to its LaTeX."""
        self._frame(option_answer(name, "choice", right, options, points, mistakes))

    def select(
        self,
        name: str,
        right: Iterable[str],
        options: Options,
        *,
        points: float = 0,
        mistakes: Mapping[str, Iterable[str]] = {},
    ) -> None:
        """An answer that is a set of `options`."""
        self._frame(option_answer(name, "set", right, options, points, mistakes))

    def partition(
        self,
        name: str,
        right: Iterable[Iterable[str]],
        options: Options,
        *,
        points: float = 0,
        mistakes: Mapping[str, Iterable[Iterable[str]]] = {},
    ) -> None:
        """An answer that puts all `options` into groups."""
        self._frame(option_answer(name, "partition", right, options, points, mistakes))

    def apply(
        self,
        result: Result,
        *,
        points: float,
        name: str | None = None,
        where: Mapping[str, Formula] = {},
        decimals: int | None = None,
        conditions: Sequence[str] = (),
        via: str | None = None,
        credit: float = 1.0,
        provided: Sequence[str] = (),
    ) -> Term:
        """Works a general result out on this page's numbers, boxes it, and names it for later steps.

        Each symbol takes the value that has its name here, or the one in `where`. `via` is the same
        result in terms of earlier answers: the working then starts from it, and marking follows a
        student's own earlier answers through it, for up to `credit`, `provided` those relations hold.
        """
        from ..algebra.evaluation import Undefined

        name = name or result.name
        wanted = {symbol for each in (result, *result.mistakes) for symbol in each.term.symbols}
        values = self._values(wanted, where)

        def worked_out(general: Term) -> Term:
            return exact_value(instantiate(general, values))

        try:
            if unmet := unmet_declaration(values):
                raise Degenerate(f"the values do not meet {unmet}")
            value = worked_out(result.term)
            mistakes = [Mistake(each.name, worked_out(each.term), each.credit) for each in result.mistakes]
        except Undefined as error:
            raise Degenerate(f"{name} is not defined: {error}") from error
        formula = self.read(via) if via else instantiate(expanded(result.term), values)
        self.chain(Named(name, formula)).equals(formula).puts_in().equals(value)
        self.scope.bind(name, value)
        answer = formula_answer(Result(name, value, tuple(mistakes)), self.scope, conditions)
        follows = self._follow_through(formula, credit, provided) if via and credit else None
        self._frame(replace(answer, points=points, decimals=decimals, follows=follows))
        return value

    def unrefuted_mistakes(self) -> list[str]:
        """The declared mistakes that would be marked right. A sound page has none."""
        return [
            wrong.name
            for answer in self.answers
            for wrong in answer.mistakes
            if not is_refuted(wrong, answer)
        ]

    def _follow_through(self, formula: Term, credit: float, provided: Sequence[str]) -> FollowThrough | None:
        answered = {answer.name for answer in self.answers}
        earlier = {
            part.name: part for part in formula.walk() if isinstance(part, Named) and part.name in answered
        }
        unknown: dict[Term, Term] = {part: Symbol(name, part.shape) for name, part in earlier.items()}
        text = str(expanded(formula.replace(unknown)))
        return FollowThrough(text, tuple(earlier), credit, tuple(provided)) if earlier else None

    def _frame(self, answer: Answer) -> None:
        self._record(answer)
        framed = self.blocks.pop() if self.blocks and isinstance(self.blocks[-1], Box) else None
        self.blocks.append(Box((*framed.answers, answer) if isinstance(framed, Box) else (answer,)))

    def _record(self, answer: Answer) -> None:
        if any(answer.name == other.name for other in self.answers):
            raise InputError(f"{self.id} has two answers named {answer.name}")
        self.answers.append(answer)
