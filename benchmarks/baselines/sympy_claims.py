"""Judges a file of claims with SymPy, helped by our reader and by the rewriting that it lacks.

The help: qualifiers and hypotheses as rewrite rules, traces made linear and cyclic, inner products drawn
out as scalars, determinants split, a rule for each inverse, and differentials. What is not proved is
spot-checked.
"""

import json
import sys
from contextlib import suppress

import sympy
from sympy import Determinant, Identity, Inverse, MatAdd, MatMul, MatPow, MatrixSymbol, Trace, Transpose
from sympy_spot_checks import differ

from workings.algebra.documents import read_file
from workings.algebra.errors import InputError
from workings.algebra.symbolic import to_sympy
from workings.algebra.terms import Apply, Symbol, apply, zero

ROUNDS = 8
FAILURES = (InputError, KeyError, ValueError, TypeError, AttributeError, NotImplementedError, RecursionError)


def is_matrix(x):
    return isinstance(x, sympy.MatrixExpr | sympy.MatrixBase)


def summands(x):
    """A matrix expression multiplied out, as pairs of a scalar and a list of factors."""
    if isinstance(x, MatAdd):
        return [pair for part in x.args for pair in summands(part)]
    if isinstance(x, MatPow) and x.exp.is_Integer and x.exp != -1:
        return summands(MatMul(*[x.base if x.exp > 0 else Inverse(x.base)] * abs(int(x.exp))))
    if isinstance(x, MatMul):
        found = [(sympy.S.One, [])]
        for part in x.args:
            found = [(a * b, u + v) for a, u in found for b, v in summands(part)]
        return found
    if not is_matrix(x):
        return [(x, [])]
    return [] if x.is_ZeroMatrix else [(sympy.S.One, [] if x.is_Identity else [x])]


class Rewriter:
    def __init__(self, claim):
        self.letters, self.words, self.inverses = {}, [], set()
        for symbol in claim.symbols:
            x, qualifiers = to_sympy(symbol), symbol.qualifiers
            if qualifiers & {"symmetric", "posdef", "diagonal", "skew"}:
                self.letters[x.T] = -x if "skew" in qualifiers else x
            if qualifiers & {"orthonormal", "rotation", "unit"}:
                self.words += [([x.T, x], Identity(x.cols))] + [([x, x.T], Identity(x.rows))] * (
                    x.rows == x.cols
                )

    def learn(self, zero):
        """Makes the longest word of an expression that is zero give way to the others."""
        if terms := summands(self.rewrite(zero)):
            scalar, word = max(terms, key=lambda term: (len(term[1]), str(term[1])))
            rest = -self.total([term for term in terms if term[1] != word], zero.shape) / scalar
            self.words += [(word, rest), (self.transposed(word), self.rewrite(rest.T))] if word else []

    def transposed(self, word):
        return [self.inside(x.T) for x in reversed(word)]

    def total(self, terms, shape):
        scalars = {}
        for scalar, word in terms:
            scalars[tuple(word)] = scalars.get(tuple(word), 0) + scalar
        tidied = ((sympy.cancel(scalar), word) for word, scalar in scalars.items())
        kept = [MatMul(scalar, *(word or [Identity(shape[0])])) for scalar, word in tidied if scalar != 0]
        return MatAdd(*kept) if kept else sympy.ZeroMatrix(*shape)

    def inside(self, x):
        x = self.letters.get(x, x)
        if isinstance(x, Transpose) and isinstance(x.arg, Inverse):
            x = Inverse(x.arg.arg.T)
        if not isinstance(x, Inverse):
            return x
        body = self.rewrite(x.arg)
        if len(terms := summands(body)) == 1 and all(f.rows == f.cols for f in terms[0][1]):
            scalar, word = terms[0]
            if len(word) != 1 or scalar != 1 or isinstance(word[0], Inverse):
                return MatMul(1 / scalar, Identity(x.rows), *(f.inverse() for f in reversed(word)))
        x = Inverse(body.doit())
        if x not in self.inverses:
            self.inverses.add(x)
            scalar, word = max(terms, key=lambda term: (len(term[1]), str(term[1])))
            rest = self.total([term for term in terms if term[1] != word], x.shape)
            self.words.append((word + [x], (Identity(x.rows) - rest * x) / scalar))
            self.words.append(([x] + word, (Identity(x.rows) - x * rest) / scalar))
        return x

    def step(self, scalar, word):
        for start in range(len(word)):
            for pattern, result in self.words:
                if word[start : start + len(pattern)] == pattern:
                    return summands(MatMul(scalar, *word[:start], result, *word[start + len(pattern) :]))
        for start, first in enumerate(word):
            end = next((i for i in range(start, len(word)) if word[i].cols == 1), None)
            if first.rows == 1 and end is not None and end - start + 1 < len(word):
                return [(scalar * Trace(MatMul(*word[start : end + 1])), word[:start] + word[end + 1 :])]
        return [(scalar, word)]

    def trace(self, x):
        total = 0
        for scalar, word in summands(self.rewrite(x)):
            [(sign, mirrored)] = summands(MatMul(*self.transposed(word), Identity(x.rows)))
            turns = [(s, w[i:] + w[:i]) for s, w in ((1, word), (sign, mirrored)) for i in range(len(w))]
            shorter = ((s, w) for s, w in turns if all(len(v) < len(w) for _, v in self.step(1, w)))
            if not word:
                total += scalar * x.rows
            elif found := next(shorter, None):
                total += scalar * found[0] * self.trace(MatMul(*found[1]))
            else:
                least = min((w for _, w in turns), key=str)
                signs = {s for s, w in turns if w == least}
                total += scalar * sum(signs) * Trace(MatMul(*least) if least[1:] else least[0])
        return total

    def determinant(self, x):
        if len(terms := summands(x := self.rewrite(x))) == 1 and all(f.rows == f.cols for f in terms[0][1]):
            scalar, word = terms[0]
            powers = ((f.arg, -1) if isinstance(f, Inverse) else (f, 1) for f in word)
            return scalar**x.rows * sympy.Mul(*(Determinant(min(f, f.T, key=str)) ** p for f, p in powers))
        return Determinant(x.doit())

    def rewrite(self, x):
        if isinstance(x, Trace | Determinant):
            return self.trace(x.arg) if isinstance(x, Trace) else self.determinant(x.arg)
        if not is_matrix(x):
            return x.func(*map(self.rewrite, x.args)) if x.has(MatrixSymbol) else x
        terms = summands(x.doit())
        for _ in range(ROUNDS):
            tidied = (MatMul(self.rewrite(s), *map(self.inside, w or [Identity(x.rows)])) for s, w in terms)
            before, terms = terms, [t for m in tidied for pair in summands(m) for t in self.step(*pair)]
            if (terms := summands(self.total(terms, x.shape))) == before:
                break
        return self.total(terms, x.shape)

    def vanishes(self, x, depth=2):
        """Whether it rewrites to zero, once multiplied on either side by matrices that it inverts."""
        if is_zero(x := self.rewrite(self.rewrite(x))):
            return True
        words = [word for _, word in summands(x) if word] if depth and is_matrix(x) else []
        lefts, rights = ({w[end].arg for w in words if isinstance(w[end], Inverse)} for end in (0, -1))
        cleared = [MatMul(a, x) for a in sorted(lefts, key=str)] + [
            MatMul(x, a) for a in sorted(rights, key=str)
        ]
        return any(self.vanishes(each, depth - 1) for each in cleared)


def is_zero(x):
    if isinstance(x, sympy.MatrixBase):
        return all(map(is_zero, x))
    if is_matrix(x):
        return all(is_zero(scalar) for scalar, _ in summands(x))
    scalars = {atom: sympy.Dummy(real=True) for atom in x.atoms(Trace, Determinant)}
    return sympy.simplify(sympy.expand_log(x.xreplace(scalars))) == 0


def differential(term, variable, direction):
    """SymPy's own `diff` fails on most of these gradients, and gets some wrong."""
    if variable not in term.symbols:
        return to_sympy(zero(term.shape))
    if not isinstance(term, Apply):
        return direction if term == variable else differential(term.body, variable, direction)
    a, b, *_ = *map(to_sympy, term.arguments), None
    da, db, *_ = *(differential(part, variable, direction) for part in term.arguments), None
    if term.operation == "pow" and is_matrix(a):
        result = (
            -(a**-1) * da * a**-1 if b == -1 else MatAdd(*(a**i * da * a ** (b - 1 - i) for i in range(b)))
        )
    else:
        result = {
            "add": lambda: da + db,
            "sub": lambda: da - db,
            "neg": lambda: -da,
            "mul": lambda: da * b + a * db,
            "div": lambda: da / b - a * db / b**2,
            "pow": lambda: b * a ** (b - 1) * da,
            "transpose": lambda: da.T if is_matrix(da) else da,
            "tr": lambda: Trace(da),
            "det": lambda: Determinant(a) * Trace(a**-1 * da),
            "norm": lambda: Trace(a.T * da) / to_sympy(term),
            "log": lambda: da / a,
            "exp": lambda: sympy.exp(a) * da,
        }[term.operation]()
    return Trace(result) if term.shape.is_scalar and is_matrix(result) else result


def sides(step, explicit):
    """A gradient G of f is checked as df = tr(G'*dX)."""
    if not (isinstance(step.left, Apply) and step.left.operation == "grad"):
        return to_sympy(step.left, explicit).doit(), to_sympy(step.right, explicit).doit(), ()
    function, variable = step.left.arguments
    direction = Symbol("direction", variable.shape)
    claimed = apply("tr", apply("mul", apply("transpose", step.right), direction))
    return differential(function, variable, to_sympy(direction)), to_sympy(claimed), (direction,)


def standing(claim):
    [step] = claim.steps
    explicit = all(not size.names for symbol in claim.symbols for size in symbol.shape)
    left, right, directions = sides(step, explicit)
    rewriter, equations = Rewriter(claim), []
    for given in claim.givens:
        a, b = to_sympy(given.left, explicit), to_sympy(given.right, explicit)
        if isinstance(a, MatrixSymbol | sympy.Symbol):
            left, right = left.xreplace({a: b}), right.xreplace({a: b})
        else:
            equations.append(a - b)
    with suppress(*FAILURES):
        if explicit and equations:
            [solution, *_] = sympy.solve(equations, dict=True)
            left, right = left.subs(solution), right.subs(solution)
        for equation in filter(is_matrix, [] if explicit else equations):
            rewriter.learn(equation)
        if is_zero(left - right) if explicit else rewriter.vanishes(left - right):
            return "proved"
    if equations:
        return "undecided"
    if explicit:
        left, right, _ = sides(step, explicit=False)
    return {True: "refuted", False: "tested", None: "undecided"}[
        differ(left, right, claim.symbols + directions)
    ]


for claim in read_file(sys.argv[1]):
    found = "undecided"
    with suppress(*FAILURES):
        found = standing(claim)
    print(json.dumps({"name": claim.name, "standing": found}), flush=True)
