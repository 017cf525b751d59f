"""The circular functions, their inverses, and π."""

from flint import arb

from ..exact.duals import divide, negative, of_number, plus, times
from ..exact.matrices import scalar
from ..exact.scalars import ball, finite, moderate
from ..records.bounds import Range, everywhere, not_everywhere
from ..records.lifting import entrywise
from ..records.operations import Counterpart, Derived, KnownConstant, Primitive
from ..records.sketches import op
from ..records.typesetting import Operator
from ..shapes import OF_REAL

_sin = of_number(lambda x: finite(moderate(x).sin()), lambda x, _, dx: times(_cos(x), dx))
_cos = of_number(lambda x: finite(moderate(x).cos()), lambda x, _, dx: negative(times(_sin(x), dx)))
_arctan = of_number(
    lambda x: finite(ball(x).atan()), lambda x, _, dx: divide(dx, plus(scalar(1), times(x, x)))
)

_OF_REALS = [
    *(
        Primitive(
            name=name,
            calls=(name,),
            shapes=OF_REAL,
            latex=Operator("\\" + name, drops_brackets=True, takes_power=True),
            domain=everywhere,
            has_kinks=False,
            exact=exact,
            code=lambda xp, x, name=name: getattr(xp, name)(x),
            sympy=Counterpart(name),
            bounds=lambda *_: Range(-1, 1),
        )
        for name, exact in {"sin": _sin, "cos": _cos}.items()
    ),
    Primitive(
        name="tan",
        calls=("tan",),
        shapes=OF_REAL,
        latex=Operator(r"\tan", drops_brackets=True, takes_power=True),
        domain=not_everywhere,
        has_kinks=False,
        exact=lambda x: divide(_sin(x), _cos(x)),
        code=lambda xp, x: xp.tan(x),
        sympy=Counterpart("tan"),
    ),
    *(
        Derived(
            name=name,
            calls=(name,),
            shapes=OF_REAL,
            latex=Operator("\\" + name, drops_brackets=True, takes_power=True),
            definition=definition,
            sympy=Counterpart(name),
        )
        for name, definition in {
            "sec": lambda x: 1 / op.cos(x),
            "csc": lambda x: 1 / op.sin(x),
            "cot": lambda x: op.cos(x) / op.sin(x),
        }.items()
    ),
    Primitive(
        name="arctan",
        calls=("arctan", "atan"),
        shapes=OF_REAL,
        latex=Operator(r"\arctan", drops_brackets=True),
        domain=everywhere,
        has_kinks=False,
        exact=_arctan,
        code=lambda xp, x: xp.arctan(x),
        sympy=Counterpart("atan"),
    ),
    Derived(
        name="arcsin",
        calls=("arcsin", "asin"),
        shapes=OF_REAL,
        latex=Operator(r"\arcsin", drops_brackets=True),
        # By the half-angle formula, which holds at ±1 too.
        definition=lambda x: 2 * op.arctan(x / (1 + op.sqrt(op.sub(1, x**2)))),
        code=lambda xp, x: xp.arcsin(x),
        sympy=Counterpart("asin"),
    ),
    Derived(
        name="arccos",
        calls=("arccos", "acos"),
        shapes=OF_REAL,
        latex=Operator(r"\arccos", drops_brackets=True),
        definition=lambda x: op.pi() / 2 - op.arcsin(x),
        code=lambda xp, x: xp.arccos(x),
        sympy=Counterpart("acos"),
    ),
]
RECORDS = [
    *map(entrywise, _OF_REALS),
    KnownConstant(
        name="pi",
        calls=(),
        text="pi",
        latex=r"\pi",
        is_complex=False,
        exact=lambda *_: scalar(arb.pi()),
        code=lambda xp, *_: xp.pi,
        sympy=Counterpart("Pi", lambda sp, *_: sp.pi),
        bounds=Range(3, 4),
    ),
]
