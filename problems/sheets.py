"""The five sheets of the course."""

from ..authoring.problems import Sheet

subspaces = Sheet(
    "subspaces",
    "Orthogonality, projection, PCA and the aperture problem",
    r"After a homework of Duke University's COMPSCI 527. A matrix is called \emph{orthogonal} here when its"
    r" columns are orthonormal, so it need not be square.",
)
alignment = Sheet(
    "alignment",
    "Lucas–Kanade alignment and correlation filters",
    r"After an assignment of Carnegie Mellon University's 16-623. The code is in Python, where the"
    r" original has MATLAB.",
)
discriminants = Sheet(
    "discriminants",
    "Gaussian classifiers and principal components",
    r"After an exercise set on image analysis at the University of Oslo. All classes have equal priors.",
)
shapes = Sheet("shapes", "PCA and models of shape", "After a set of flash cards on model-based vision.")
motion = Sheet(
    "motion",
    "K-means, frame interpolation, affine motion and cameras",
    "After a homework of Stanford University's CS131.",
)
