"""The Kalman update, and the Kullback–Leibler divergence between two Gaussians."""

from ..authoring.boards import Board, derivation


@derivation
def kalman_update(board: Board) -> None:
    """Result: `belief`, the mean of x beside its covariance, once z = H x + noise is known."""
    board.let("x, m: vector(n)", "z: vector(k)", "H: matrix(k, n)")
    board.let("P: matrix(n, n) posdef", "R: matrix(k, k) posdef")
    board.say("Up to a constant, the negative logarithm of the posterior density is $J$. The gain is $K$:")
    board.define(J="(x - m)'*P^-1*(x - m)/2 + (z - H*x)'*R^-1*(z - H*x)/2", K="P*H'*(H*P*H' + R)^-1")
    slope = board.derivative("J", "x")
    board.chain("grad(J, x)").equals(slope, "differentiate")
    board.say("$J$ is quadratic, so the posterior is Gaussian. Its mean is where the gradient vanishes:")
    board.state("m_new", board.solve(f"{slope} = 0", "x")).equals("m + K*(z - H*m)", "Woodbury")
    with board.supposing("x = m_new"):
        board.conclusion("grad(J, x) = 0")
    board.say("Its covariance is the inverse of the Hessian:")
    (
        board.chain("hess(J, x)^-1")
        .equals("(P^-1 + H'*R^-1*H)^-1", "differentiate again")
        .equals("(I - K*H)*P*(I - K*H)' + K*R*K'", "Joseph's form, a sum of two semidefinite terms")
        .equals("P - K*H*P", "multiply out")
    )
    board.chain("[[m_new, hess(J, x)^-1]]").equals("[[m + K*(z - H*m), P - K*H*P]]", "together").conclude(
        "belief",
        {
            "forgets the prediction": ("[[m + K*z, P - K*H*P]]", 0.5),
            "subtracts the correction": ("[[m - K*(z - H*m), P - K*H*P]]", 0.5),
            "leaves the noise out of Joseph's form": ("[[m + K*(z - H*m), (I - K*H)*P*(I - K*H)']]", 0.5),
            "factors in the wrong order": ("[[m + K*(z - H*m), P - P*K*H]]", 0.5),
        },
    )


@derivation
def gaussian_kl(board: Board) -> None:
    """Result: `KL`, the divergence of N(mu_0, Sigma_0) from N(mu_1, Sigma_1)."""
    board.let("mu_0, mu_1: vector(n)", "Sigma_0, Sigma_1: matrix(n, n) posdef")
    board.define(d="mu_1 - mu_0", r="log(det(Sigma_1)) - log(det(Sigma_0))")
    board.state("KL", "(tr(Sigma_1^-1*Sigma_0) + d'*Sigma_1^-1*d - n + r)/2").conclude(
        "KL",
        {
            "swaps the distributions": ("(tr(Sigma_0^-1*Sigma_1) + d'*Sigma_0^-1*d - n - r)/2", 0.25),
            "inverts the ratio of determinants": ("KL - r", 0.5),
            "does not subtract the dimension": ("KL + n/2", 0.5),
            "forgets the half": ("2*KL", 0.5),
        },
    )
    board.say("This is the mean, under the first distribution, of the difference of the log-densities:")
    board.let("x: vector(n) normal(mu_0, Sigma_0)")
    (
        board.chain("expect(log(gaussian(x, mu_0, Sigma_0)) - log(gaussian(x, mu_1, Sigma_1)))")
        .equals(
            "(expect((x - mu_1)'*Sigma_1^-1*(x - mu_1)) - expect((x - mu_0)'*Sigma_0^-1*(x - mu_0)) + r)/2",
            r"the powers of $2\pi$ cancel",
        )
        .equals("KL", "the mean of a quadratic form is a trace, plus the form at the mean")
    )
