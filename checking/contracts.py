"""A contract says what a function must compute, on which inputs, and how answers are compared.

Each function in a contract names the values it wants as its parameters: any of the arguments, anything
else that `inputs` returned or `answer` attached, `draw`, `formula`, `got` and `expected`.
"""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from ..algebra.errors import InputError

if TYPE_CHECKING:
    from .formulas import ContractFormula

Function = Callable[..., Any]


@dataclass(frozen=True)
class Law:
    """An invariance. `change` returns the arguments that it alters and, if the result follows, how."""

    statement: str
    change: Callable[..., dict[str, Any] | tuple[dict[str, Any], Function]]


@dataclass(frozen=True)
class Convention:
    """Another way to pose the job.

    `arguments` returns those that such a function wants otherwise, or a list of these for several calls.
    `result` turns what it returned, `got`, into what the contract asks.
    """

    name: str
    arguments: Function | None = None
    result: Function | None = None
    stated: bool = False  # the contract's description rules it out in so many words


@dataclass(frozen=True)
class Expected:
    """An answer that is not the only right one, with the facts by which `errors` judges any other."""

    value: Any
    facts: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Contract:
    name: str
    signature: str  # as in "project(q, c, v)"
    description: str = ""  # for students: the job and its conventions
    _: KW_ONLY
    # Text in the notation, declared by `let`; or a derivation's result, or a function that returns one.
    formula: Any = None
    let: Sequence[str] = ()
    reference: str | None = None  # our own "module:function"
    # From a `Draw`, the arguments by name. By default they follow from the formula's declarations.
    inputs: Callable[..., dict[str, Any]] | None = None
    independent: bool = True  # arguments from two draws of the same sizes may be mixed
    free: Sequence[str] = ()  # the arrays whose entries may be changed one by one
    # The right result. By default, the formula at the arguments.
    answer: Function | None = None
    # For each property, how far `got` is from having it, relative to 1. By default, distance from the answer.
    errors: Callable[..., Mapping[str, float]] | None = None
    remark: Callable[..., str | None] | None = None  # a sentence on a wrong result, in the job's own terms
    # Float methods that must pass, besides the formula as written. They set each input's tolerances.
    methods: Sequence[Function] = ()
    tolerance: float | None = None  # or one tolerance for all inputs
    laws: Sequence[Law] = ()
    mistakes: Mapping[str, Function] = field(default_factory=dict)  # those that no formula states
    conventions: Sequence[Convention] = ()
    count: int | None = None  # fewer inputs, for a slow job
    seconds: float = 10  # of processor time, for one call

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w+\(\s*\w+(\s*,\s*\w+)*\s*\)", self.signature):
            raise InputError(f"a signature reads like 'project(q, c, v)', not {self.signature!r}")
        if self.formula is None and not (self.inputs and (self.answer or self.errors)):
            raise InputError(
                f"the contract {self.name!r} needs a formula, or inputs with an answer or errors"
            )

    @cached_property
    def function(self) -> str:
        return self.signature.partition("(")[0]

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(re.findall(r"\w+", self.signature)[1:])

    @cached_property
    def derived(self) -> "ContractFormula | None":
        """The formula, which is derived or read only now."""
        if self.formula is None:
            return None
        from .formulas import formula_of

        return formula_of(self.formula, self.let)

    @cached_property
    def mistake_names(self) -> tuple[str, ...]:
        """The derivation's, then the contract's own."""
        return (*(self.derived.mistakes if self.derived else ()), *self.mistakes)


def formula_contract(formula: str, let: Sequence[str] = ()) -> Contract:
    """A whole contract. The function takes the formula's symbols, in the order of their declaration."""
    from .formulas import formula_of

    derived = formula_of(formula, let)
    names = [symbol.name for symbol in derived.symbols]
    if not names:
        raise InputError("the formula has no symbols, so there is nothing to pass to a function")
    return Contract("formula", f"f({', '.join(names)})", formula, formula=formula, let=let)


def supply(function: Function, values: Mapping[str, Any]) -> Any:
    """Calls the function with the values that it names. The name `values` stands for all of them."""
    known = {"values": values, **values}
    return function(**{name: known[name] for name in _parameters(function) if name in known})


@lru_cache(maxsize=1024)
def _parameters(function: Function) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)
