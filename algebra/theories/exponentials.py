"""Exponentials, logarithms and the hyperbolic functions."""

from ..exact.duals import divide, of_number, times
from ..exact.failures import Undefined
from ..exact.matrices import Entry
from ..exact.scalars import ball, finite, is_negative, moderate
from ..records.bounds import POSITIVE, everywhere, where_real_is
from ..records.operations import Counterpart, Derived, Primitive
from ..records.sketches import op
from ..records.typesetting import Operator, called
from ..shapes import OF_REAL, OF_TWO_REALS


def _log(x: Entry) -> Entry:
    if x == 0 or is_negative(x):
        raise Undefined("it is the logarithm of a number that is not positive")
    return finite(ball(x).log())


exp = of_number(lambda x: finite(moderate(x).exp()), lambda _, y, dx: times(y, dx))
log = of_number(_log, lambda x, _, dx: divide(dx, x))

RECORDS = [
    Primitive(
        name="exp",
        calls=("exp",),
        shapes=OF_REAL,
        latex=Operator(r"\exp"),
        domain=everywhere,
        has_kinks=False,
        exact=exp,
        code=lambda xp, x: xp.exp(x),
        sympy=Counterpart("exp"),
        bounds=lambda *_: POSITIVE,
        is_unlike_at_extremes=True,
    ),
    Primitive(
        name="log",
        calls=("log", "ln", "Ln"),
        shapes=OF_REAL,
        latex=Operator(r"\log", drops_brackets=True, also_around="det"),
        domain=where_real_is("positive"),
        has_kinks=False,
        exact=log,
        code=lambda xp, x: xp.log(x),
        sympy=Counterpart("log"),
        is_unlike_at_extremes=True,
    ),
    Derived(
        name="logb",
        noun="log",
        calls=("log",),
        shapes=OF_TWO_REALS,
        text=lambda x, base: called("log", x, base),
        latex=lambda x, base: Operator(rf"\log_{{{base.text}}}")(x),
        definition=lambda x, base: op.log(x) / op.log(base),
    ),
    Derived(
        name="log1p",
        calls=("log1p",),
        shapes=OF_REAL,
        definition=lambda x: op.log(1 + x),
        code=lambda xp, x: xp.log1p(x),
    ),
    Derived(
        name="expm1",
        calls=("expm1",),
        shapes=OF_REAL,
        definition=lambda x: op.exp(x) - 1,
        code=lambda xp, x: xp.expm1(x),
    ),
    *(
        Derived(
            name=name,
            calls=(name,),
            shapes=OF_REAL,
            latex=Operator("\\" + name, drops_brackets=True, takes_power=True),
            definition=definition,
            code=lambda xp, x, name=name: getattr(xp, name)(x),
            sympy=Counterpart(name),
        )
        for name, definition in {
            "sinh": lambda x: (op.exp(x) - op.exp(-x)) / 2,
            "cosh": lambda x: (op.exp(x) + op.exp(-x)) / 2,
            "tanh": lambda x: op.sinh(x) / op.cosh(x),
        }.items()
    ),
]
