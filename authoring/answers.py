"""A final answer with all that marking needs, as plain text and numbers, so that it can be stored."""

from dataclasses import dataclass
from typing import Literal

Numbers = float | list[float] | list[list[float]]

Kind = Literal[
    "expression",  # right if it equals `text`
    "condition",  # right if it has the shape of `text` and meets `conditions`; `text` is one example
    "choice",  # one of `options`
    "set",  # some of `options`, as in "{A, B^T}"
    "partition",  # all of `options`, in groups, as in "{x1, x2}, {x3, x4}"
    "measurement",  # a figure from an experiment: reported, never marked
]


@dataclass(frozen=True)
class WrongAnswer:
    """What a declared mistake leads to. Its name is plain text; `credit` is a share of the points."""

    name: str
    text: str
    latex: str
    credit: float = 0.0


@dataclass(frozen=True)
class FollowThrough:
    """Marks an answer again from the student's own earlier ones, so that one slip costs once."""

    formula: str  # in the notation; the earlier answers stand in it under their names
    earlier: tuple[str, ...]
    credit: float = 1.0  # the largest share of the points that it can earn
    provided: tuple[str, ...] = ()  # relations that the earlier answers must meet, such as "alpha != 0"


@dataclass(frozen=True)
class Answer:
    name: str  # a name of the notation, unique in its problem
    text: str  # as one would type it
    label: str  # LaTeX mathematics for the name
    latex: str  # LaTeX mathematics for the answer
    kind: Kind = "expression"
    value: Numbers | None = None  # where the answer is numeric
    points: float = 0.0
    declarations: tuple[str, ...] = ()  # `let` lines, without the word, for the symbols it may use
    decimals: int | None = None  # a decimal rounded to at least this many places is accepted too
    mistakes: tuple[WrongAnswer, ...] = ()
    options: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()  # relations in the notation, in which `name` is the answer
    follows: FollowThrough | None = None
