"""Reads formulas and computes with them. A board adds the writing down."""

from collections.abc import Mapping

from ..algebra.claims import Claim, Relation
from ..algebra.errors import InputError
from ..algebra.scope import Scope
from ..algebra.sizes import Shape
from ..algebra.terms import Symbol, Term, apply
from .blocks import Step
from .grounds import holds

Formula = str | Term


class Calculator:
    """SymPy finds the formulas. Only a derivative is checked before it goes into a step."""

    def __init__(self) -> None:
        self.scope = Scope()

    def read(self, formula: Formula, like: Shape | None = None) -> Term:
        return self.scope.read(formula, like=like) if isinstance(formula, str) else formula

    def substituted(self, formula: Formula, values: Mapping[str, Formula]) -> Term:
        """The formula with these parts replaced, and tidied by SymPy."""
        from .solving import tidied

        parts = {self.read(part): value for part, value in values.items()}
        new = {part: self.read(value, like=part.shape) for part, value in parts.items()}
        return tidied(self.read(formula).replace(new))

    def coefficient(self, formula: Formula, variable: str) -> Term:
        """What multiplies the variable in a formula of degree one in it, as SymPy finds it."""
        from .solving import coefficient

        found = coefficient(self.read(formula), x := self.read(variable))
        if x in found.walk():
            raise InputError(f"{formula} does not have degree one in {variable}")
        return found

    def derivative(self, function: Formula, variable: str) -> Term:
        """The gradient, as SymPy finds it and the prover confirms it."""
        from .solving import derivative

        f, x = self.read(function), self.read(variable)
        if not isinstance(x, Symbol):
            raise InputError(f"a derivative is taken by a declared symbol, and {variable} is none")
        if not (f.shape.is_scalar or x.shape.is_scalar):
            raise InputError(f"`derivative` finds the gradient of a real, but {f} is {f.shape}")
        advice = (
            f'could not differentiate {f} by {x}. Write the step yourself: chain("grad(...)").equals(...)'
        )
        try:
            found = derivative(f, x)
        except Exception as error:  # SymPy has no one error for what it cannot do
            raise InputError(advice) from error
        if not _is_derivative(found, f, x):
            raise InputError(advice)
        return found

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


def _is_derivative(found: Term, function: Term, variable: Term) -> bool:
    if found.shape != (function.shape if variable.shape.is_scalar else variable.shape):
        return False
    if not function.shape.is_scalar:  # `grad` takes reals, so compare every weighted sum of the entries
        weights = Symbol("weights", function.shape)
        function, found = (apply("sum", apply("hadamard", weights, each)) for each in (function, found))
    symbols = tuple(dict.fromkeys((*function.symbols, *variable.symbols)))
    relation = Relation(apply("grad", function, variable), "=", found)
    return holds(Step(Claim("derivative", symbols, (), (relation,)), ""))
