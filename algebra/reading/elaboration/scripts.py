"""What a prime, a bar or a superscript means. One that would do nothing was meant as something else."""

from ...errors import Ambiguous
from ...names import parse_name
from ...qualifiers import implying
from ...sizes import ONE
from ...terms import Apply, Bound, Number, Symbol, Term, number
from .. import forms, tree
from ..source import Token
from ..tree import Bar, Group, Mark, Name, Negation, Node, Numeral, Prime, Superscript
from . import leaves, products
from .calls import call
from .elaborator import Elaborator, Rules


def _transposable(e: Elaborator, node: Node) -> Term:
    """`(1, 2)^T` is how a column is written in a line of text, and `1^T` is a row of ones."""
    if isinstance(node, Group) and node.bracket == "(" and node.entries[1:] and not e.setting.is_lenient:
        return e.build.block([e.terms(node.entries)])
    return leaves.unsized(e, "ones") if isinstance(node, Numeral) and node.text == "1" else e.term(node)


def _transposed(e: Elaborator, node: Node, base: Term, operation: str = "transpose") -> Term:
    if isinstance(base, Number):
        if base.value:
            raise e.unreadable(
                f"cannot transpose the number {base}: for a vector of ones, write ones(n)", node.at
            )
        return base
    _doubt_entry(e, base)
    if isinstance(node, Prime) and isinstance(node.base, Name):
        name = node.base.text
        if not _primed(e, name):
            e.doubt(node.at, f"{name}' could be a transpose or a second {name}: {_advice(name)}")
    return e.build.apply(operation, base)


def _doubt_entry(e: Elaborator, base: Term) -> None:
    """Nobody transposes an entry, so `x_i^T` was meant as a vector."""
    if (
        base in e.guesses
        and base.shape.is_scalar
        and (e.setting.is_answer or e.setting.formula.source.is_tex)
    ):
        e.doubt(*e.guesses[base])


def _primed(e: Elaborator, name: str) -> Term | None:
    """The declared `xprime_1`, for `x_1`."""
    parts = parse_name(name)
    return e.find(f"{parts.change}{parts.stem}{parts.accent}prime" + f"_{parts.subscript}".rstrip("_"))


def _advice(name: str) -> str:
    return f"write {name}^T for a transpose, and declare and write {name}prime for a name"


def _is_part_of_name(e: Elaborator, name: Name, primed: Term) -> bool:
    """Where both x and xprime are declared. Outside LaTeX, all the primes of one text are of one kind."""
    formula = e.setting.formula
    if formula.is_tex:
        return bool(e.choose(name.at, f"{name.text}'", _advice(name.text)))
    bases = [part.base for part in tree.walk(formula.tree) if isinstance(part, Prime)]
    has_transposes = any(isinstance(base, Name) and not _primed(e, base.text) for base in bases)
    is_settled = has_transposes or str(primed) in formula.source.text
    return not is_settled and bool(e.choose(name.at, "prime", _advice(name.text)))


def _prime(e: Elaborator, node: Prime) -> Term:
    if e.setting.is_stored:
        return e.build.apply("transpose", e.term(node.base))
    if isinstance(name := tree.without_braces(node.base), Name) and (primed := _primed(e, name.text)):
        is_name = not e.find(name.text) or _is_part_of_name(e, name, primed)
        return primed if is_name else e.build.apply("transpose", e.term(name))
    has_other_signs = e.setting.formula.source.is_tex and not e.setting.texts.isdisjoint(("⊤", "T", "⟨"))
    if isinstance(name, Name) and has_other_signs:
        e.doubt(node.at, f"{name.text}' could be a transpose or a second {name.text}: {_advice(name.text)}")
    base = _transposable(e, node.base)
    _doubt_entry(e, base)
    if isinstance(name, Name) and e.setting.formula.source.is_tex and not base.shape.is_scalar:
        cause = f"{name.text}' could be a transpose or a second {name.text}: {_advice(name.text)}"
        if base.shape.is_square and e.setting.has_raised_t:
            e.doubt(node.at, cause)
        if not base.shape.is_square and e.choose(node.at, f"{name.text}'", ""):
            e.rival = Ambiguous(cause, e.setting.formula.source.locate(node.at))
            return base
    is_among_transposes = isinstance(node.base, Group | tree.Call) and any(
        isinstance(part, Prime) for part in tree.walk(node.base)
    )  # as in (x'*y)', where the inner prime shows what a prime means
    is_second = isinstance(node.base, Prime) and e.setting.formula.is_tex
    if is_second or (base.shape.is_scalar and not is_among_transposes and base != number(0)):
        e.doubt(
            node.at,
            f"this prime could be a transpose of {base} that changes nothing, or a derivative: "
            f"write transpose({base}) or grad({base}, x)",
            keeps_shape=True,
        )
    is_matlab = e.setting.is_answer and base.is_complex
    is_adjoint = is_matlab and e.choose(node.at, "'", "write ^T or ^H")
    return e.build.apply("adjoint" if is_adjoint else "transpose", base)


def _bar(e: Elaborator, node: Bar) -> Term:
    if not (inside := e.term(node.node)).is_complex:
        e.doubt(
            node.at,
            f"this bar could be a conjugate of {inside} that changes nothing, or a mean: "
            f"write conj({inside}) or mean({inside}), or declare a name such as xbar",
        )
    return e.build.apply("conj", inside)


def _mark(e: Elaborator, node: Mark) -> Term:
    if node.sign == "-⊤":
        return _transposed(e, node.base, e.build.inverse(e.term(node.base)))
    if node.sign == "⊤":
        return _transposed(e, node.base, _transposable(e, node.base))
    base = e.term(node.base)
    if node.sign == "∘":
        return forms.radians(e.build, base)
    if node.sign in "*⋆":
        if not base.is_complex:
            e.doubt(
                node.at,
                f"this star could mean conj({base}), ({base})^H or an optimum: declare xstar for that",
            )
        elif not (base.shape.is_scalar or e.setting.is_entrywise) and e.choose(
            node.at, "^*", "write conj or ^H"
        ):
            return e.build.apply("adjoint", base)
        return e.build.apply("conj", base)
    is_inverse = isinstance(base, Symbol) and not base.qualifiers.isdisjoint(implying("invertible"))
    is_idle = ONE in base.shape or is_inverse  # as x^+ and P^+ after a step or a measurement
    if base.shape.is_scalar or (node.sign == "+" and is_idle and e.setting.formula.source.is_tex):
        e.doubt(node.at, f"this {node.sign} could mean pinv({base}), ({base})^H or part of a name")
    may_be_adjoint = node.sign == "†" and (e.vocabulary.is_complex or base.is_complex or ONE in base.shape)
    if may_be_adjoint and e.choose(node.at, "†", "write pinv or ^H"):
        return e.build.apply("adjoint", base)
    return call(e, node.at, "pinv", [base])


def _superscript(e: Elaborator, node: Superscript) -> Term:
    script = tree.without_braces(node.script, "{(")
    letter = script.node if isinstance(script, Negation) else script
    is_letter = isinstance(letter, Name) and letter.text in ("T", "H", "t")
    may_be_row = is_letter and isinstance(script, Name) and script.text == "T" and not e.find("T")
    is_list = is_letter and isinstance(node.base, Group)
    base = (
        _transposable(e, node.base)
        if is_list or (may_be_row and e.setting.has_matrices)
        else e.term(node.base)
    )
    if base == leaves.E:
        exponent = e.term(node.script)
        is_matrix = exponent.shape.is_square and not exponent.shape.is_scalar and node.sign != ".^"
        is_matrix = is_matrix and not (node.sign == "**" and products.is_numpy_star(e, node.at))
        return call(e, node.at, "expm" if is_matrix else "exp", [exponent])
    if isinstance(letter, Name) and is_letter and not _is_exponent(e, letter, base):
        base = base if letter is script else e.build.inverse(base)
        return _transposed(e, node.base, base, "adjoint" if letter.text == "H" else "transpose")
    exponent = e.term(node.script)
    if node.sign == "^":
        _doubt_numbering(e, node, base, exponent)
    elif node.sign == ".^" or not base.shape.is_square or _is_of_entries(e, node, base):
        return forms.entrywise_power(e.build, base, exponent)
    if not exponent.shape.is_square and base.shape.is_scalar:
        return forms.entrywise_power(e.build, base, exponent)
    return forms.matrix_power(e.build, base, exponent)


def _is_exponent(e: Elaborator, letter: Name, base: Term) -> bool:
    """In `(1 + r)^T`, T is a real if it is declared so, or if there is nothing to transpose."""
    text, known = letter.text, e.find(letter.text)
    is_real = known is not None and known.shape.is_scalar
    if not base.shape.is_square or (letter.font in ("upright", "text") and not isinstance(base, Number)):
        return False
    if base.shape.is_scalar:  # a power, unless it is as (x^T y)^T
        is_usual = is_real or text == "t" or not e.setting.has_matrices
        is_open = is_real and text == "T" and any(not part.shape.is_scalar for part in base.walk())
    elif text == "t":
        is_loose = e.setting.is_answer or e.setting.formula.source.is_tex
        is_usual, is_open = is_real, is_real and is_loose and not isinstance(known, Bound)
    else:  # a transpose, unless the real T is also used here
        tokens = e.setting.formula.tokens
        is_used = any(
            token.text == "T" and not _is_raised(tokens, index) for index, token in enumerate(tokens)
        )
        is_usual, is_open = (
            False,
            is_real and text == "T" and is_used and (isinstance(known, Symbol) or _has_powers(e)),
        )
    advice = f"write transpose(...), or ^(1*{text}) for a power"
    return is_usual != bool(is_open and e.choose(letter.at, f"^{text}", advice))


def _has_powers(e: Elaborator) -> bool:
    """Whether a matrix is raised to an index, as in the sum of `A^t` up to T."""
    for node in tree.walk(e.setting.formula.tree):
        if isinstance(node, Superscript) and isinstance(node.base, Name):
            names = {part.text for part in tree.walk(node.script) if isinstance(part, Name)}
            if names & e.setting.indices and (base := e.find(node.base.text)) and not base.shape.is_scalar:
                return True
    return False


def _is_raised(tokens: list[Token], index: int) -> bool:
    before = "".join(token.text for token in tokens[max(index - 3, 0) : index])
    is_alone = before.endswith(("^", "^-")) or tokens[index + 1].kind == "close"
    return is_alone and before.rstrip("{(-").endswith("^")


def _doubt_numbering(e: Elaborator, node: Superscript, base: Term, exponent: Term) -> None:
    """`x^{(1)}` and `W^{[2]}` number samples, layers or derivatives. So does any superscript of a vector."""
    script = node.script
    inner = script.entries[0] if isinstance(script, Group) and script.bracket == "{" else None
    is_bracketed = isinstance(inner, Group) and inner.bracket in "([" and bool(base.symbols)
    is_fraction = any(
        isinstance(part, Apply) and part.operation in ("div", "neg") for part in exponent.walk()
    )
    if is_bracketed and not is_fraction:
        cause = f"this could be the power ({base})^({exponent}), or a sample or a derivative of {base}"
        e.doubt(node.at, f"{cause}: leave out the inner brackets for a power, or declare a family")
    if forms.is_vector(base) and exponent.shape.is_scalar and not is_fraction:
        cause = f"this could be a power of each entry of {base}, of its length, or an index"
        e.doubt(node.at, f"{cause}: write ({base}).^{exponent} or norm({base})^{exponent}")


def _is_of_entries(e: Elaborator, node: Superscript, base: Term) -> bool:
    """`A**2` of a square matrix is of each entry in NumPy, and not in SymPy."""
    is_python = e.setting.is_answer and e.setting.texts.isdisjoint(("'", "^"))
    return not base.shape.is_scalar and products.is_numpy_star(e, node.at, is_python)


RULES: Rules = {Prime: _prime, Bar: _bar, Mark: _mark, Superscript: _superscript}
