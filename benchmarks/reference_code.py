"""Times impl/ beside scikit-learn, scikit-image, SciPy and OpenCV, after checking that they agree.

Needs scikit-learn, scikit-image and opencv-python-headless. Words on the command line pick jobs by name.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from timeit import timeit

import cv2
import numpy as np
from scipy import ndimage, signal
from skimage import feature, filters, transform
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from threadpoolctl import threadpool_info, threadpool_limits
from timing import Job, duration, section, side_by_side

from workings.impl import alignment, aperture, gaussians, images, interpolation, kmeans, pca, ridge
from workings.problems import data


@dataclass
class Race:
    size: str
    ours: Job
    peers: dict[str, Job]
    """The first is the peer's default. The others are its other settings."""
    opencv: Job | None = None


def agree(ours: object, theirs: object, within: float) -> None:
    a, b = np.asarray(ours, float), np.asarray(theirs, float)
    error = np.abs(a - b).max() / np.abs(b).max()
    assert error <= within, f"the results differ by {error:.2g}"


def photograph(side: int) -> np.ndarray:
    return cv2.resize(data.photograph().rgb, (side, side), interpolation=cv2.INTER_CUBIC).astype(float)


def grey(side: int) -> np.ndarray:
    return photograph(side).mean(axis=2)


def fit_pca(n: int, dense: bool = False) -> Race:
    rng, digits = np.random.default_rng(0), data.digits().x
    q = digits[rng.permutation(max(n, 2000))[:n] % 2000]
    q = q + rng.normal(size=q.shape) if dense else q
    ours = partial(pca.pca, q, 30)
    solvers = {"default": "auto", "covariance_eigh": "covariance_eigh", "arpack": "arpack"}
    peers = {name: partial(PCA(30, svd_solver=s, random_state=0).fit, q) for name, s in solvers.items()}
    kept = pca.compress(q, ours()).var(axis=0, ddof=1).sum()
    for name, peer in peers.items():  # the default may be randomised, and then it is less accurate than ours
        agree(kept, peer().explained_variance_.sum(), 1e-3 if name == "default" else 1e-10)
    opencv = partial(cv2.PCACompute, q, None, maxComponents=30) if n <= 200 else None
    return Race(f"{n} × 784, e = 30", ours, peers, opencv)


def classify(n: int) -> Race:
    pixels = data.bands().image.reshape(-1, 6)
    labels = kmeans.kmeans(pixels, pixels[:: len(pixels) // 4][:4]).labels
    x = pixels[np.random.default_rng(0).integers(len(pixels), size=n)]
    peer = QuadraticDiscriminantAnalysis(priors=[0.25] * 4).fit(pixels, labels)
    ours = partial(gaussians.classify, x, *gaussians.fit_gaussians(pixels, labels))
    assert np.mean(ours() == peer.predict(x)) > 0.999
    return Race(f"{n:,} × 6, 4 classes", ours, {"default": partial(peer.predict, x)})


def cluster(side: int) -> Race:
    rng = np.random.default_rng(0)
    x = photograph(side).reshape(-1, 3)
    x += rng.uniform(-0.5, 0.5, x.shape)  # without ties, all take the same steps
    start = x[rng.choice(len(x), 8, replace=False)]
    default = KMeans(8, init=start, n_init=1).fit(x)
    steps = default.n_iter_
    elkan = KMeans(8, init=start, n_init=1, algorithm="elkan")
    ours = partial(kmeans.kmeans, x, start, limit=steps)
    for peer in (default, elkan.fit(x)):
        agree(ours().centres, peer.cluster_centers_, 1e-9)
    single, first = x.astype(np.float32), kmeans.kmeans(x, start, limit=1).labels.astype(np.int32)

    def opencv() -> np.ndarray:
        until = (cv2.TERM_CRITERIA_MAX_ITER + cv2.TERM_CRITERIA_EPS, steps, 0)
        return cv2.kmeans(single, 8, first[:, None].copy(), until, 1, cv2.KMEANS_USE_INITIAL_LABELS)[2]

    peers = {"default": partial(default.fit, x), "elkan": partial(elkan.fit, x)}
    return Race(f"{len(x):,} × 3, k = 8, {steps} steps", ours, peers, opencv)


def align(side: int) -> Race:
    image = grey(side * 3 // 2)
    start = np.array([[1, 0, side / 4], [0, 1, side / 4], [0, 0, 1]])
    true = start + [[1 / side, -1 / side, 1], [0.5 / side, 1 / side, -1], [0, 0, 0]]
    template = images.warp(image, true, (side, side))
    singles = template.astype(np.float32), image.astype(np.float32)
    ours = partial(alignment.inverse_compositional, image, template, start, 20)

    def opencv() -> np.ndarray:
        until = (cv2.TERM_CRITERIA_COUNT, 20, 0)
        return cv2.findTransformECC(
            *singles, start[:2].astype(np.float32), cv2.MOTION_AFFINE, until, None, 1
        )[1]

    for found in (ours()[-1], opencv()):
        assert (
            np.abs(alignment.corners(found, template.shape) - alignment.corners(true, template.shape)).max()
            < 0.1
        )
    return Race(f"{side} × {side}, 20 steps", ours, {}, opencv)


def gramians(side: int) -> Race:
    image, weights = grey(side), images.gaussian(25, 3)

    def ours() -> np.ndarray:
        return aperture.gramians(*aperture.gradient(image, 0), weights)

    def opencv() -> list[np.ndarray]:
        gr, gc = (cv2.Sobel(image, -1, dx, 1 - dx, ksize=1, scale=0.5) for dx in (0, 1))
        return [cv2.sepFilter2D(a * b, -1, weights, weights) for a, b in [(gr, gr), (gr, gc), (gc, gc)]]

    peer = partial(feature.structure_tensor, image, 3, mode="nearest")
    # scikit-image differentiates with Sobel's kernel, so the sums are compared on its gradient.
    sobel = [ndimage.sobel(image, axis, mode="nearest") for axis in (0, 1)]
    agree(aperture.gramians(*sobel, weights)[..., 0, 1], peer()[1], 1e-12)
    agree(ours()[14:-14, 14:-14, 0, 1], opencv()[1][14:-14, 14:-14], 1e-12)
    return Race(f"{side} × {side}, σ = 3", ours, {"scikit-image": peer}, opencv)


def image_race(side: int, ours: Job, peers: dict[str, Job], opencv: Job, within: float = 1e-10) -> Race:
    for peer in peers.values():
        agree(ours(), peer(), 1e-10)
    agree(ours(), opencv(), within)
    return Race(f"{side} × {side}", ours, peers, opencv)


def blur(side: int) -> Race:
    image, k = grey(side), images.gaussian(25, 3)
    peers = {
        "scikit-image": partial(filters.gaussian, image, 3),
        "SciPy": partial(ndimage.gaussian_filter, image, 3, mode="nearest"),
    }
    opencv = partial(cv2.sepFilter2D, image, -1, k, k, borderType=cv2.BORDER_REPLICATE)
    return image_race(side, partial(images.blur, image, k), peers, opencv)


def correlate(side: int) -> Race:
    image, g = grey(side), np.random.default_rng(0).normal(size=(29, 45))
    peers = {
        "SciPy": partial(signal.correlate, image, g, "same"),
        "oaconvolve": partial(signal.oaconvolve, image, g[::-1, ::-1], "same"),
    }
    opencv = partial(cv2.filter2D, image, -1, g, borderType=cv2.BORDER_CONSTANT)
    return image_race(side, partial(ridge.correlate, image, g), peers, opencv)


def affine_warp(side: int) -> Race:
    image, M = grey(side), np.array([[0.98, 0.1, 3.3], [-0.1, 1.01, 7.6], [0, 0, 1]])
    warp = partial(transform.warp, image, M, order=1, mode="edge")
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    opencv = partial(cv2.warpAffine, image, M[:2], image.shape, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    peers = {"scikit-image": warp, "clip=False": partial(warp, clip=False)}
    return image_race(side, partial(images.warp, image, M, image.shape), peers, opencv, within=0.03)


def backward_warp(side: int) -> Race:
    image, (y, x) = grey(side), np.indices((side, side), float)
    flow = np.dstack([5 * np.sin(y / 40), 3 * np.cos(x / 30)])

    def at() -> np.ndarray:
        return np.array([y - 0.5 * flow[..., 1], x - 0.5 * flow[..., 0]])

    peers = {
        "scikit-image": lambda: transform.warp(image, at(), order=1, mode="edge"),
        "SciPy": lambda: ndimage.map_coordinates(image, at(), order=1, mode="nearest"),
    }

    def opencv() -> np.ndarray:
        rows, columns = at().astype(np.float32)
        return cv2.remap(image, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    return image_race(
        side, partial(interpolation.backward_warp, image, flow, 0.5), peers, opencv, within=0.03
    )


SIDES = (64, 512, 1620)
JOBS: dict[str, tuple[Callable[[int], Race], tuple[int, ...]]] = {
    "PCA of digits": (fit_pca, (200, 2000, 20_000)),
    "PCA, no constant pixels": (partial(fit_pca, dense=True), (2000,)),
    "Gaussian classification": (classify, (1000, 10**6, 10**7)),
    "K-means": (cluster, SIDES),
    "Affine alignment": (align, (30, 200, 632)),
    "Gramians": (gramians, SIDES),
    "Gaussian blur": (blur, SIDES),
    "29 × 45 filter": (correlate, SIDES),
    "Affine warp": (affine_warp, SIDES),
    "Backward warp": (backward_warp, SIDES),
}


def rows(words: list[str]) -> Iterator[list[str]]:
    for name, (prepare, sizes) in JOBS.items():
        for size in sizes if not words or any(word in name for word in words) else ():
            race = prepare(size)
            jobs = [race.ours, *race.peers.values(), *filter(None, [race.opencv])]
            rounds = int(np.clip(0.3 / timeit(race.ours, number=1), 3, 25))
            ours, *others = side_by_side(*jobs, rounds=rounds)
            peers = [(taken / ours, peer) for taken, peer in zip(others, race.peers, strict=False)]
            ratios = (
                [f"{ratio:.2f}× ({peer})" for ratio, peer in (peers[0], min(peers))] if peers else ["", ""]
            )
            yield [
                name,
                race.size,
                duration(ours),
                *ratios,
                f"{others[-1] / ours:.2f}×" if race.opencv else "",
            ]


if __name__ == "__main__":
    cv2.setNumThreads(1)
    kernel = next(pool["architecture"] for pool in threadpool_info() if "architecture" in pool)
    with threadpool_limits(1):
        section(
            "Reference code",
            "Each job at a small size, the usual size and ten times that, on one thread "
            f"(BLAS kernel: {kernel}). A ratio is the peer's time over ours, so above 1 we are faster. "
            "The peer for PCA, classification and K-means is scikit-learn, whose default PCA may be "
            "approximate. Results are first checked to agree, except OpenCV's PCA (timed at the small size "
            "only) and K-means. OpenCV clusters and aligns in single precision, and warps less exactly.",
            ["Job", "Size", "Ours", "Peer's default", "Peer's best", "OpenCV"],
            rows(sys.argv[1:]),
        )
