"""Softmax, cross-entropy, layer norm and attention, with their gradients.

A backward pass gets g, the gradient of the loss by the layer's output y. It returns that of g'*y.
"""

from ..authoring.boards import Board, derivation


@derivation
def softmax(board: Board) -> None:
    """Results: `p`, the probabilities, and `l`, their logarithms."""
    board.let("x: vector(n)", "c: real")
    board.say("A shift of all the scores cancels. So code may subtract the largest, and nothing overflows:")
    (
        board.state("p", "exp(x - c*ones(n))/sum(exp(x - c*ones(n)))")
        .equals("exp(x)/sum(exp(x))", r"cancel $e^{-c}$")
        .equals("softmax(x)")
        .conclude("p", {"negates the scores": "softmax(-x)", "does not normalise": "exp(x)"})
    )
    board.chain("log(softmax(x))").equals("x - logsumexp(x)*ones(n)", "the logarithm of a quotient").conclude(
        "l", {"subtracts the mean": "x - mean(x)*ones(n)", "takes no logarithm": "softmax(x)"}
    )


@derivation
def softmax_backward(board: Board) -> None:
    """Result: `g_x`."""
    board.let("x, g: vector(n)", "p := softmax(x)")
    (
        board.chain("grad(g'*p, x)")
        .equals("(diag(p) - p*p')*g", "the Jacobian is symmetric")
        .equals("hadamard(p, g - (p'*g)*ones(n))", "so no matrix is needed")
        .conclude(
            "g_x",
            {
                "keeps only the diagonal of the Jacobian": ("hadamard(p - p.^2, g)", 0.25),
                "takes the denominator for a constant": ("hadamard(p, g)", 0.25),
            },
        )
    )


@derivation
def cross_entropy(board: Board) -> None:
    """Results: `L`, the loss of the scores x if the class is y, and `g_x`, its gradient."""
    board.let("x: vector(n)", "y: index(n)")
    board.chain("-log(softmax(x)[y])").equals("logsumexp(x) - x[y]", "the logarithm of a quotient").conclude(
        "L",
        {
            "applies softmax twice": "logsumexp(softmax(x)) - softmax(x)[y]",
            "averages over the classes": ("(logsumexp(x) - x[y])/n", 0.5),
            "leaves out the minus sign": ("x[y] - logsumexp(x)", 0.5),
        },
    )
    board.chain("grad(logsumexp(x) - x[y], x)").equals("softmax(x) - I(n)[:, y]", "term by term").conclude(
        "g_x",
        {
            "has the wrong sign": ("I(n)[:, y] - softmax(x)", 0.5),
            "subtracts 1 from every class": "softmax(x) - ones(n)",
        },
    )


@derivation
def layer_norm(board: Board) -> None:
    """Results: `y`, the output, and `g_x`."""
    board.let("x, gamma, beta, g: vector(n)", "eps: real positive")
    board.define(c="x - mean(x)*ones(n)")
    board.define(s="sqrt(c'*c/n + eps)")
    board.chain("sum(c)").equals("0", "the mean has been taken away")
    board.state("y", "hadamard(gamma, c)/s + beta").conclude(
        "y",
        {
            "divides by n−1": ("hadamard(gamma, c)/sqrt(c'*c/(n - 1) + eps) + beta", 0.5),
            "adds eps outside the root": ("hadamard(gamma, c)/(sqrt(c'*c/n) + eps) + beta", 0.5),
            "does not subtract the mean": "hadamard(gamma, x)/sqrt(x'*x/n + eps) + beta",
        },
    )
    board.say(r"The mean and the deviation both depend on $\mathbf{x}$, and each gives a term. With")
    board.define(h="hadamard(gamma, g)")
    (
        board.chain("grad(g'*y, x)")
        .equals("grad(h'*c/s, x)", r"$\boldsymbol{\beta}$ is constant")
        .equals("(h - mean(h)*ones(n) - c*(c'*h)/(n*s^2))/s", "the quotient rule")
        .conclude(
            "g_x",
            {
                "takes the mean and the deviation for constants": "h/s",
                "takes the deviation for a constant": ("(h - mean(h)*ones(n))/s", 0.25),
                "leaves out gamma": ("(g - mean(g)*ones(n) - c*(c'*g)/(n*s^2))/s", 0.5),
            },
        )
    )


@derivation
def attention(board: Board) -> None:
    """Results: `Y`, the output, and `gradients`, those by Q, K and V as blocks. Each row is a token."""
    board.let("Q: matrix(m, d)", "K: matrix(n, d)", "V: matrix(n, k)", "G: matrix(m, k)")
    board.define(A="softmax(Q*K'/sqrt(d))")
    board.chain("A*ones(n)").equals("ones(m)", "so each output is a weighted mean of the values")
    board.state("Y", "A*V").conclude(
        "Y",
        {
            "does not scale the scores": ("softmax(Q*K')*V", 0.5),
            "divides by d, not by its root": ("softmax(Q*K'/d)*V", 0.5),
            "scales by the width of the values": ("softmax(Q*K'/sqrt(k))*V", 0.5),
            "normalises over the queries": ("softmax(K*Q'/sqrt(d))'*V", 0.25),
        },
    )
    board.say("The backward pass of softmax, row by row, gives the gradient by the scores:")
    board.define(D="hadamard(A, G*V' - hadamard(A, G*V')*ones(n, n))")
    board.chain("[[grad(inner(G, Y), Q), zeros(m, k)], [grad(inner(G, Y), K), grad(inner(G, Y), V)]]").equals(
        "[[D*K/sqrt(d), zeros(m, k)], [D'*Q/sqrt(d), A'*G]]", "the chain rule"
    ).conclude("gradients", {"does not scale the gradients": ("[[D*K, zeros(m, k)], [D'*Q, A'*G]]", 0.5)})
