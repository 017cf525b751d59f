"""A claim: a relation between terms, under declarations and hypotheses."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from .errors import NOWHERE, Place, ShapeError
from .terms import Symbol, Term

Sign = Literal["=", "!=", "<=", "<", ">=", ">"]


@dataclass(frozen=True)
class Relation:
    left: Term
    sign: Sign
    right: Term
    place: Place = field(default=NOWHERE, compare=False)

    def __post_init__(self) -> None:
        left, right = self.left.shape, self.right.shape
        if left != right:
            raise ShapeError(f"the left side is {left} but the right side is {right}", self.place)
        if self.sign not in ("=", "!=") and not left.is_scalar:
            raise ShapeError(f"{self.sign} compares reals, but the sides are {left}", self.place)

    @property
    def unfolded(self) -> "Relation":
        """As `Term.unfolded`, on both sides."""
        if self.left.is_folded or self.right.is_folded:
            return replace(self, left=self.left.unfolded, right=self.right.unfolded)
        return self

    def __str__(self) -> str:
        from .printing import relation_to_text

        return relation_to_text(self)


@dataclass(frozen=True)
class Claim:
    """Each step holds for all sizes and values that meet the declarations and hypotheses."""

    name: str
    symbols: tuple[Symbol, ...]  # all that were declared: an unused one may still restrict the sizes
    givens: tuple[Relation, ...]
    steps: tuple[Relation, ...]  # `show A = B = C` has two
    place: Place = field(default=NOWHERE, compare=False)

    @cached_property
    def unfolded(self) -> "Claim":
        """The claim in primitive operations alone, as the kernel and the refuter take it."""
        givens, steps = (tuple(relation.unfolded for relation in each) for each in (self.givens, self.steps))
        return (
            self
            if (givens, steps) == (self.givens, self.steps)
            else replace(self, givens=givens, steps=steps)
        )

    def split(self) -> list["Claim"]:
        """One claim for each step."""
        return [replace(self, steps=(step,), place=step.place) for step in self.steps]

    def __str__(self) -> str:
        from .printing import claim_to_text

        return claim_to_text(self)

    def _repr_latex_(self) -> str:
        from .printing import claim_to_latex

        return f"$${claim_to_latex(self)}$$"
