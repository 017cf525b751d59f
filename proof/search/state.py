"""One search for one claim: its ledger, its rewrites, and the means of applying the kernel's rules."""

from typing import Any

from ...algebra.claims import Claim
from ...algebra.sizes import SCALAR
from ..kernel.checker import Step, infer
from ..kernel.operations import inverse
from ..kernel.polynomials import Atom, Poly, Rejected
from ..kernel.reading import Reading
from ..kernel.statements import DOMAINS, Statement, conditions, invertible
from .completion import Completion
from .factoring import Factored, common_divisor, divided, factors
from .ledger import Ledger
from .orders import denominator, lead, over
from .partitions import partition
from .signs import Signs


class Search:
    def __init__(self, claim: Claim, reading: Reading, work: int, deadline: float) -> None:
        self.claim, self.reading = claim, reading
        self.values = list(dict.fromkeys(value.poly for value in reading.values.values()))
        self.ledger = Ledger(reading.hypotheses, work, deadline)
        self.signs = Signs(self)
        self.algebra = Completion(self.ledger, self.signs.is_unit)
        self.effort = 0  # rises with each round, and lets costlier things be tried
        self.seen: set[Atom] = set()
        self.sought: list[Poly] = []  # polynomials that would settle the goal, were they zero
        self.done: set[tuple[Any, ...]] = set()

    def first_time(self, *task: Any) -> bool:
        if task in self.done:
            return False
        self.done.add(task)
        return True

    def like(self, atom: Atom, *operations: str) -> list[Atom]:
        """The other atoms of its shape that have been seen, and are still in use."""
        found = (other for other in self.seen if other.operation in operations and other.shape == atom.shape)
        return [other for other in sorted(found) if other != atom and not self.algebra.is_defined(other)]

    def assume(self, statement: Statement) -> None:
        """Puts a statement that the ledger holds to use."""
        if statement.sign == "=":
            self.algebra.learn(statement.poly)
        else:
            self.signs.learn(statement)

    def show(self, statement: Statement) -> bool:
        """Tries to put a statement in the ledger, with the rewrites as they stand."""
        if statement in self.ledger:
            return True
        if statement.sign != "=":
            return self.signs.show(statement)
        if self.algebra.is_zero(statement.poly):
            return True
        cuts = partition(statement.poly)
        return cuts is not None and self.use("by_blocks", statement.poly, *cuts) is not None

    def use(self, rule: str, *arguments: Any) -> Poly | None:
        """Applies a rule if its premises can be shown, and gives its conclusion's polynomial."""
        step = Step(rule, arguments)
        try:
            premises, conclusion = infer(step, ())
        except Rejected:
            return None
        self.ledger.spend(10 + len(conclusion.poly.terms))
        if conclusion not in self.ledger:
            if not all(map(self.show, premises)):
                return None
            self.ledger.record(conclusion, step)
        return conclusion.poly

    def holds(self, rule: str, *arguments: Any) -> bool:
        return self.use(rule, *arguments) is not None

    def learn(self, rule: str, *arguments: Any) -> None:
        self.algebra.learn(self.use(rule, *arguments))

    def define(self, atom: Atom, rule: str, *arguments: Any) -> None:
        self.algebra.define(atom, self.use(rule, *arguments))

    def congruence(self, operation: str, old: tuple[Poly, ...], new: tuple[Poly, ...]) -> Poly | None:
        """operation(old) - operation(new), recorded as zero, if the arguments can be shown equal."""
        if operation in DOMAINS and all(self.algebra.is_zero(a - b) for a, b in zip(old, new, strict=True)):
            before, after = DOMAINS[operation](*old), DOMAINS[operation](*new)
            if operation == "inverse":
                self.use("congruence", "det", old, new)
            if self.holds("replacement", before.sign, before.poly, after.poly):
                self.signs.learn(after)
        return self.use("congruence", operation, old, new)

    def inverse(self, poly: Poly) -> Poly | None:
        """Its inverse, if that can be shown to exist."""
        try:
            result = inverse(poly)
        except Rejected:
            return None
        return result if all(map(self.show, conditions([result]))) else None

    def invert(self, matrix: Poly) -> Poly | None:
        """As `inverse`, and takes in the relations that make it one."""
        if not self.signs.show(invertible(matrix)) or (result := self.inverse(matrix)) is None:
            return None
        for letter in sorted(
            atom for atom in result.atoms if atom.operation == "inverse" and atom.shape != SCALAR
        ):
            self.learn("inverse_on_the_left", *letter.parts)
            self.learn("inverse_on_the_right", *letter.parts)
        return result

    def content(self, matrix: Poly) -> tuple[Poly, Poly]:
        """A scalar, and a matrix with no scalar factor left, whose product is this one."""
        divisor = denominator(matrix)
        factor = common_divisor([c for c, _ in (divisor * matrix).by_word()])
        rest = divided(divisor * matrix, factor)
        c = rest.terms[lead(rest)]
        return factor * inverse(divisor) * c, rest * over(1, c)

    def factored(self, poly: Poly) -> tuple[Any, Factored]:
        """A scalar as a rational times powers of irreducible factors. Nothing is recorded."""
        *links, last = self.algebra.links(poly)
        c, found = factors(last.after)
        powers = dict(found)
        for link in links:
            if link.factor.number is None:
                divisor, below = self.factored(link.factor)
                c /= divisor
                for factor, k in below:
                    powers[factor] = powers.get(factor, 0) - k
        return c, [(factor, k) for factor, k in powers.items() if k]
