"""Whether one term is a multiple of another."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ..algebra.claims import Relation
from ..algebra.errors import InputError
from ..algebra.scope import Scope
from ..algebra.terms import Term, apply, number, zero
from .comparisons import Comparison, compare, different, ruled, undecided
from .prover import counterexample, judge_step
from .refutation.emptiness import EmptyDomain

UP_TO = ("sign", "scale")


def compare_up_to(up_to: str | None, key: Term, answer: Term, scope: Scope, seconds: float) -> Comparison:
    found = compare(key, answer, scope, seconds)
    if found or not up_to or key.shape != answer.shape:
        return found
    if up_to == "sign":
        other = compare(apply("neg", key), answer, scope, seconds)
        return found if other.verdict == "different" else other
    if factor := constant_factor(key, answer, scope, seconds):
        scaled = compare(apply("mul", factor, key), answer, scope, seconds)
        if scaled or key.shape.is_scalar:
            return scaled
    if compare(zero(key.shape), answer, scope, seconds):
        return different("the answer is zero")
    if key.shape.is_scalar or key.is_complex or answer.is_complex:  # any two reals are in some proportion
        return undecided("no constant was found that turns the key into the answer")
    try:
        verdict = judge_step(scope.claim("answer", (Relation(key, "~", answer),)), seconds)
    except EmptyDomain as error:
        return different(error.cause)
    labels = "the key", "the answer"
    return replace(
        ruled(verdict),
        counterexample=verdict.counterexample and replace(verdict.counterexample, labels=labels),
    )


def constant_factor(first: Term, second: Term, scope: Scope, seconds: float) -> Term | None:
    """The only nonzero constant that could turn the first into the second. It is still to be checked."""
    with suppress(InputError):
        if first.shape.is_scalar:
            ratio = apply("div", second, first)
        else:
            turned = apply("adjoint" if first.is_complex else "transpose", first)
            ratio = apply("div", *(apply("tr", apply("mul", turned, each)) for each in (second, first)))
        found = counterexample(scope.claim("factor", (Relation(ratio, "=", zero(ratio.shape)),)), seconds / 4)
        if found is None:
            return None
        if isinstance(found.left, Term):
            return found.left
        with suppress(ValueError):
            near = (value := Fraction(found.left)).limit_denominator(1000)
            if abs(near - value) < abs(value) / 10**10:
                return number(near) if near > 0 else apply("neg", number(-near))
        values = {symbol: found.values.get(symbol.name) for symbol in ratio.symbols}
        exact = {
            it: value for it, value in values.items() if isinstance(value, Term) and value.shape == it.shape
        }
        return ratio.replace({**exact}) if len(exact) == len(values) else None
    return None
