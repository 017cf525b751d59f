"""Random formulas are spelled in every dialect by the small printer here, which shares nothing with ours.

Python's own `eval` of the NumPy spelling gives the value. The reader may refuse a text, but never misread it.
"""

import random
import re

import numpy as np
import pytest

from workings.algebra import InputError, Scope
from workings.algebra.evaluation import evaluate

DIALECTS = ("plain", "latex", "numpy", "matlab", "unicode")
DECLARED = ["a, b, lam: real", "x, y: vector(3)", "A, B: matrix(3, 3)"]
LEVELS = "SPFA"  # how tightly a form binds: as a sum, a product, a factor or an atom

# Each row: what it is (real, vector or matrix), its level, then its spellings in the order of DIALECTS.
# `<0rP>` is argument 0, a real, bracketed unless it binds as tightly as a product. `?` is the row's kind.
FORMS = r"""
r A ; a ; a ; a ; a ; a
r A ; b ; b ; b ; b ; b
r A ; lam ; \lambda ; lam ; lam ; λ
r A ; 2 ; 2 ; 2.0 ; 2 ; 2
r A ; 0.75 ; 0.75 ; 0.75 ; .75 ; 0.75
r A ; pi ; \pi ; np.pi ; pi ; π
v A ; x ; \mathbf{x} ; x ; x ; x
v A ; y ; y ; y ; y ; y
m A ; A ; A ; A ; A ; A
m A ; B ; \mathbf{B} ; B ; B ; B
m A ; I(3) ; I_3 ; np.eye(3) ; eye(3) ; I₃
? S ; <0?S> + <1?P> ; <0?S> + <1?P> ; <0?S> + <1?P> ; <0?S>+<1?P> ; <0?S> + <1?P>
? S ; <0?S> - <1?P> ; <0?S> - <1?P> ; <0?S> - <1?P> ; <0?S>-<1?P> ; <0?S> − <1?P>
? S ; -<0?P> ; -<0?P> ; -<0?P> ; -<0?P> ; −<0?P>
? P ; <0rP>*<1?F> ; <0rP> \cdot <1?F> ; <0rP> * <1?F> ; <0rP>*<1?F> ; <0rP>·<1?F>
v P ; 3*<0vF> ; 3 <0vF> ; 3 * <0vF> ; 3*<0vF> ; 3<0vF>
? P ; <0?P>/<1rF> ; \frac{<0?S>}{<1rS>} ; <0?P> / <1rF> ; <0?P>/<1rF> ; <0?P>/<1rF>
r F ; <0rA>^2 ; {<0rA>}^2 ; <0rA>**2 ; <0rA>^2 ; <0rA>²
r F ; <0rA>^-1 ; <0rA>^{-1} ; <0rA>**-1 ; <0rA>^(-1) ; <0rA>⁻¹
r F ; 2^<0rA> ; 2^{<0rS>} ; 2**<0rA> ; 2^<0rA> ; 2^<0rA>
r F ; exp(<0rS>) ; e^{<0rS>} ; np.exp(<0rS>) ; exp(<0rS>) ; e^<0rA>
r A ; sin(<0rS>) ; \sin\left(<0rS>\right) ; np.sin(<0rS>) ; sin(<0rS>) ; sin(<0rS>)
r F ; cos(<0rS>)^2 ; \cos^2(<0rS>) ; np.cos(<0rS>)**2 ; cos(<0rS>)^2 ; cos²(<0rS>)
r A ; tanh(<0rS>) ; \tanh(<0rS>) ; np.tanh(<0rS>) ; tanh(<0rS>) ; tanh(<0rS>)
r A ; arctan(<0rS>) ; \arctan(<0rS>) ; np.arctan(<0rS>) ; atan(<0rS>) ; arctan(<0rS>)
r A ; log(<0rS>) ; \ln(<0rS>) ; np.log(<0rS>) ; log(<0rS>) ; ln(<0rS>)
r A ; log(<0rS>, 2) ; \log_2(<0rS>) ; np.log2(<0rS>) ; log2(<0rS>) ; log₂(<0rS>)
r F ; sqrt(<0rS>) ; \sqrt{<0rS>} ; np.sqrt(<0rS>) ; sqrt(<0rS>) ; √(<0rS>)
r F ; cbrt(<0rS>) ; \sqrt[3]{<0rS>} ; np.cbrt(<0rS>) ; nthroot(<0rS>, 3) ; cbrt(<0rS>)
r A ; abs(<0rS>) ; \left| <0rS> \right| ; np.abs(<0rS>) ; abs(<0rS>) ; |<0rS>|
r A ; max(<0rS>, <1rS>) ; \max(<0rS>, <1rS>) ; np.maximum(<0rS>, <1rS>) ;
    max(<0rS>, <1rS>) ; max(<0rS>, <1rS>)
r P ; <0vA>'*<1vF> ; <0vA>^\top <1vF> ; <0vF> @ <1vF> ; <0vA>'*<1vF> ; <0vA>ᵀ<1vF>
r A ; inner(<0vS>, <1vS>) ; \langle <0vS>, <1vS> \rangle ; np.dot(<0vS>, <1vS>) ;
    dot(<0vS>, <1vS>) ; ⟨<0vS>, <1vS>⟩
r A ; norm(<0vS>) ; \lVert <0vS> \rVert ; np.linalg.norm(<0vS>) ; norm(<0vS>, 2) ; ‖<0vS>‖
r A ; norm1(<0vS>) ; \left\| <0vS> \right\|_1 ; np.linalg.norm(<0vS>, 1) ; norm(<0vS>, 1) ; ‖<0vS>‖₁
r A ; mean(<0vS>) ; \operatorname{mean}(<0vS>) ; np.mean(<0vS>) ; mean(<0vS>) ; mean(<0vS>)
r A ; tr(<0mS>) ; \operatorname{tr}(<0mS>) ; np.trace(<0mS>) ; trace(<0mS>) ; tr(<0mS>)
r A ; det(<0mS>) ; \det(<0mS>) ; np.linalg.det(<0mS>) ; det(<0mS>) ; det(<0mS>)
v P ; <0mP>*<1vF> ; <0mP> <1vF> ; <0mP> @ <1vF> ; <0mP>*<1vF> ; <0mP> <1vF>
v P ; <0mA>^-1*<1vF> ; <0mA>^{-1} <1vF> ; np.linalg.solve(<0mS>, <1vS>) ; <0mF>\<1vF> ; <0mA>⁻¹<1vF>
v S ; cross(<0vS>, <1vS>) ; <0vF> \times <1vF> ; np.cross(<0vS>, <1vS>) ; cross(<0vS>, <1vS>) ; <0vF> × <1vF>
v S ; hadamard(<0vS>, <1vS>) ; <0vF> \odot <1vF> ; np.multiply(<0vS>, <1vS>) ; <0vF>.*<1vF> ; <0vF> ⊙ <1vF>
v F ; <0vA>.^2 ; <0vA>^{\odot 2} ; np.square(<0vS>) ; <0vA>.^2 ; <0vA>.^2
v A ; [<0rS>, 1, <1rS>] ; \begin{pmatrix} <0rS> \\ 1 \\ <1rS> \end{pmatrix} ; np.array([<0rS>, 1, <1rS>]) ;
    [<0rA>;1;<1rA>] ; [<0rS>, 1, <1rS>]
m P ; <0mP>*<1mF> ; <0mP> <1mF> ; <0mP> @ <1mF> ; <0mP>*<1mF> ; <0mP> <1mF>
m P ; <0vP>*<1vA>' ; <0vP> <1vA>^T ; np.outer(<0vS>, <1vS>) ; <0vP>*<1vA>.' ; <0vP> <1vA>ᵀ
m F ; <0mA>' ; <0mA>^{\mathsf{T}} ; <0mA>.T ; <0mA>' ; <0mA>ᵀ
m F ; <0mA>^-1 ; <0mA>^{-1} ; np.linalg.inv(<0mS>) ; inv(<0mS>) ; <0mA>⁻¹
m F ; <0mA>^2 ; <0mA>^2 ; np.linalg.matrix_power(<0mS>, 2) ; <0mA>^2 ; <0mA>²
m A ; diag(<0vS>) ; \mathrm{diag}(<0vS>) ; np.diag(<0vS>) ; diag(<0vS>) ; diag(<0vS>)
"""
ROWS = [row.split(" ; ") for row in FORMS.replace("\n    ", " ").strip().splitlines()]
SLOT = re.compile(r"<(\d)([rvm?])([SPFA])>")


def formula(kind, depth, draw):
    """Its level, and its spelling in each dialect."""
    rows = [row for row in ROWS if row[0][0] in (kind, "?") and bool(SLOT.search(row[1])) == (depth > 0)]
    head, *spellings = draw.choice(rows)
    kinds = {index: letter.replace("?", kind) for index, letter, _ in SLOT.findall(spellings[0])}
    parts = {
        index: formula(each, draw.randint(max(0, depth - 2), depth - 1), draw)
        for index, each in kinds.items()
    }

    def filled(slot, dialect):
        level, texts = parts[slot[1]]
        return texts[dialect] if level >= LEVELS.index(slot[3]) else f"({texts[dialect]})"

    texts = [SLOT.sub(lambda slot, d=d: filled(slot, d), spelling) for d, spelling in enumerate(spellings)]
    return LEVELS.index(head[2]), texts


def cases(seed, count):
    """Spellings, values for the symbols, and the result, where floats can be trusted with it."""
    draw, numbers = random.Random(seed), np.random.default_rng(seed)
    while count:
        _, texts = formula(draw.choice("rrvm"), draw.randint(1, 4), draw)
        shapes = {"a": (), "b": (), "lam": (), "x": 3, "y": 3, "A": (3, 3), "B": (3, 3)}
        values = {name: np.float64(numbers.uniform(-2, 2, shape)) for name, shape in shapes.items()}
        nudged = {name: value * numbers.normal(1, 1e-12, np.shape(value)) for name, value in values.items()}
        try:
            with np.errstate(all="raise"):
                result, nearby = (
                    eval(texts[DIALECTS.index("numpy")], {"np": np, **v}) for v in (values, nudged)
                )
        except (ArithmeticError, np.linalg.LinAlgError):
            continue
        if np.allclose(result, nearby, rtol=1e-9, atol=0) and np.abs(result).max() < 1e6:
            count -= 1
            yield dict(zip(DIALECTS, texts, strict=True)), values, result


def outcome(text, values, expected):
    try:
        term = Scope(DECLARED).read(text)
    except InputError:
        return "refused"
    found = evaluate(term, values).to_array()
    return "right" if found.shape == np.shape(expected) and np.allclose(found, expected) else "misread"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_dialect_is_misread(dialect):
    outcomes = [(outcome(texts[dialect], *rest), texts[dialect]) for texts, *rest in cases(0, 200)]
    assert [text for found, text in outcomes if found == "misread"] == []
    refused = [text for found, text in outcomes if found == "refused"]
    assert len(refused) <= len(outcomes) // 10, refused


def test_a_misreading_would_be_noticed():
    assert outcome("a - b - 2", {"a": 5, "b": 1}, 5 - (1 - 2)) == "misread"
