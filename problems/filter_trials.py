"""The experiment behind the correlation-filter problems: one patch, learnt and then sought."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from .. import impl
from ..authoring.blocks import Figure
from . import data
from .figures import ridge as drawings

SHAPE = (29, 45)
EYE = (103, 246)  # (row, column) in the bundled photograph


@dataclass(frozen=True, eq=False)
class Scene:
    """Pixels run from 0 to 1."""

    grey: np.ndarray
    rgb: np.ndarray
    target: tuple[int, int]
    credit: str

    @cached_property
    def patch(self) -> np.ndarray:
        return impl.aperture.window(self.grey, self.target, SHAPE)

    @cached_property
    def labels(self) -> np.ndarray:
        return impl.ridge.gaussian_labels(SHAPE)

    @cached_property
    def circular_labels(self) -> np.ndarray:
        return np.fft.ifftshift(self.labels)

    @cached_property
    def sub_images(self) -> np.ndarray:
        return impl.ridge.sub_images(self.grey, self.target, SHAPE)

    @cached_property
    def penalised_filter(self) -> np.ndarray:
        return impl.ridge.ridge(self.sub_images, self.labels.ravel(), 1).reshape(SHAPE)

    @cached_property
    def circular_filter(self) -> np.ndarray:
        return impl.ridge.train_filter(self.patch, self.circular_labels, 1)

    def miss(self, response: np.ndarray) -> float:
        """How many pixels the response's peak is from the target."""
        return float(np.hypot(*np.subtract(peak(response), self.target)))

    def filters_figure(self, pictures: Mapping[str, np.ndarray], caption: str) -> Figure:
        alt = f"Small grey pictures, each with its scale: {', '.join(pictures)}."
        size = (min(1.9 * len(pictures), 6.0), 1.8)
        return Figure(partial(drawings.patches, pictures=pictures), caption, alt, size, self.credit)

    def responses_figure(self, pictures: Mapping[str, np.ndarray], caption: str) -> Figure:
        peaks = {title: peak(response) for title, response in pictures.items()}
        return Figure(
            partial(drawings.responses, pictures=pictures, target=self.target, peaks=peaks),
            f"{caption} The circle marks the target, and the square the peak.",
            f"Responses over the whole photograph: {', '.join(pictures)}.",
            (2.8 * len(pictures) + 0.4, 2.7),
            self.credit,
        )


@cache
def scene(own: Path | None) -> Scene:
    """In the user's own photograph, the target is the best corner that leaves room for all shifts."""
    photograph = data.photograph("astronaut", own)
    grey, target = photograph.grey / 255, EYE
    if photograph.is_own:
        gramians = impl.aperture.gramians(*impl.aperture.gradient(grey, 2), impl.aperture.gauss(10))
        target = peak(np.linalg.eigvalsh(gramians)[..., 0], SHAPE)
    return Scene(grey, photograph.rgb / 255, target, photograph.credit)


def peak(response: np.ndarray, rim: tuple[int, int] = (SHAPE[0] // 2, SHAPE[1] // 2)) -> tuple[int, int]:
    """Where the response is greatest, among the patches that lie wholly in the image."""
    inner = response[rim[0] : -rim[0], rim[1] : -rim[1]]
    row, column = divmod(int(inner.argmax()), inner.shape[1])
    return row + rim[0], column + rim[1]


def difference(one: np.ndarray, other: np.ndarray) -> str:
    """A bound on the largest difference, in LaTeX. It is coarse, so that rounding errors do not change it."""
    gap = max(float(np.abs(one - other).max()), 1e-9)
    return f"$10^{{{round(np.ceil(np.log10(gap) - 1e-6))}}}$"
