"""The course's data sets. Each loader prefers what it finds in `own`, the user's file or folder."""

from dataclasses import dataclass
from math import isqrt
from pathlib import Path

import numpy as np

from .files import only_array, read, refuse, sort_files

HERE = Path(__file__).parent
PHOTOGRAPHS = {
    "astronaut": "Photograph of Eileen Collins: NASA, public domain.",
    "coffee": "Photograph: Rachel Michetti, CC0.",
    "chelsea": "Photograph: Stefan van der Walt, CC0.",
}
CREDITS = {
    "digits": "Digits: MNIST, by LeCun, Cortes and Burges.",
    "bands": "Landsat 7 over Olinda, Brazil: NASA and USGS, public domain.",
    "frames": "Frames: Middlebury 2014 stereo data, by Scharstein and others.",
}
BUNDLED = {
    "digits": ["digits.npz"],
    "bands": [f"band{number}.png" for number in (1, 2, 3, 4, 5, 7)],
    "photographs": [f"{name}.jpg" for name in PHOTOGRAPHS],
    "frames": ["frame0.png", "frame1.png", "flow.npz"],
}
LONGEST_SIDE = 640


@dataclass(frozen=True, eq=False)
class DataSet:
    credit: str
    """A sentence for captions, in plain text."""
    is_own: bool


@dataclass(frozen=True, eq=False)
class Digits(DataSet):
    x: np.ndarray
    """n x d floats: a square image in each row."""
    y: np.ndarray
    """n labels from 0 to 9."""
    shape: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Bands(DataSet):
    image: np.ndarray
    """h x w x c floats."""
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Photograph(DataSet):
    rgb: np.ndarray
    """h x w x 3, uint8."""

    @property
    def grey(self) -> np.ndarray:
        """h x w floats from 0 to 255."""
        return self.rgb @ np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True, eq=False)
class Frames(DataSet):
    i0: np.ndarray
    """h x w x 3, uint8, like i1."""
    i1: np.ndarray
    flow: np.ndarray
    """h x w x 2: i0[y, x] matches i1[y + v, x + u]. NaN where it is not known."""


def digits(own: Path | None = None) -> Digits:
    files, credit, is_own = _choose("digits", own)
    file, arrays = files[0], read(files[0])
    if len(files) > 1:
        raise refuse(files[1], f"{file.name} holds digits too: keep one of them")
    if "x" not in arrays or "y" not in arrays:
        raise refuse(file, "digits need a table, or an .npz with the images as x and the labels as y")
    x, y = _finite(arrays["x"], file), arrays["y"].ravel()
    if x.ndim not in (2, 3) or len(x) != len(y):
        raise refuse(file, f"x has the shape {x.shape}, but should hold an image for each of {len(y)} labels")
    side = isqrt(x[0].size)
    if x.shape[1:] not in [(side * side,), (side, side)] or not 6 <= side <= 64:
        raise refuse(file, f"an image has {x[0].size} pixels, but must be a square of 6 to 64 pixels a side")
    if len(y) <= 30:
        raise refuse(file, f"there are {len(y)} images, but 30 components need at least 31")
    if not np.isin(y, range(10)).all() or not np.ptp(y.astype(int)):
        raise refuse(file, "the labels must be whole numbers from 0 to 9, and not all the same")
    return Digits(credit, is_own, x.reshape(len(x), -1).astype(float), y.astype(int), (side, side))


def bands(own: Path | None = None) -> Bands:
    files, credit, is_own = _choose("bands", own)
    layers = [_finite(only_array(file), file) for file in files]
    if len(files) == 1 and layers[0].ndim == 3:
        cube = layers[0]
        layers = list(cube if len(cube) < cube.shape[2] else np.moveaxis(cube, 2, 0))
        names = [f"band {number}" for number in range(1, len(layers) + 1)]
    else:
        layers = [_one_band(layer, file) for layer, file in zip(layers, files, strict=True)]
        _same_size(layers, files)
        names = [file.stem for file in files]
    if not 2 <= len(layers) <= 16:
        raise refuse(files[0], f"there must be 2 to 16 bands, but there are {len(layers)}")
    step = _step(layers[0], files[0], least=8)
    image = np.dstack([layer[::step, ::step] for layer in layers]).astype(float)
    return Bands(credit, is_own, image, tuple(names))


def photograph(name: str = "astronaut", own: Path | None = None) -> Photograph:
    """The user's photographs stand in for ours by name, or else in order, starting again if they run out."""
    number = list(PHOTOGRAPHS).index(name)
    files, _, is_own = _choose("photographs", own)
    file = next((file for file in files if file.stem.lower() == name), files[number % len(files)])
    rgb = _rgb(only_array(file), file)
    credit = _own_credit([file]) if is_own else PHOTOGRAPHS[name]
    return Photograph(credit, is_own, _shrunk(rgb, _step(rgb, file, least=128)))


def frames(own: Path | None = None) -> Frames:
    files, credit, is_own = _choose("frames", own)
    flows, images = [], []
    for file in files:
        for name, array in sorted(read(file).items()):
            is_flow = name == "flow" or file.stem.lower().startswith("flow")
            (flows if is_flow else images).append((array, file))
    if len(images) != 2 or len(flows) != 1:
        cause = (
            f"found {len(images)} frames and {len(flows)} flows: give frame0, frame1 and flow.npy or flow.flo"
        )
        raise refuse(files[0], cause)
    (flow, file), (i0, i1) = flows[0], (_rgb(*image) for image in images)
    if flow.ndim != 3 or flow.shape[2] != 2:
        raise refuse(file, f"the flow has the shape {flow.shape}, but must be height x width x 2")
    _same_size([i0, i1, flow], [images[0][1], images[1][1], file])
    step = _step(i0, images[0][1], least=32)
    flow = flow[::step, ::step].astype(float) / step
    flow[~np.isfinite(flow).all(axis=2)] = np.nan
    if np.isnan(flow).all():
        raise refuse(file, "the flow is unknown at every pixel")
    return Frames(credit, is_own, _shrunk(i0, step), _shrunk(i1, step), flow)


def describe(own: Path) -> list[str]:
    """Checks all that `own` holds, and says for each data set which files stand in for it."""
    used: dict[str, list[DataSet]] = {
        "digits": [digits(own)],
        "bands": [bands(own)],
        "photographs": [photograph(name, own) for name in PHOTOGRAPHS],
        "frames": [frames(own)],
    }
    return [
        f"{kind}: " + (" ".join(dict.fromkeys(s.credit for s in sets)) if sets[0].is_own else "bundled.")
        for kind, sets in used.items()
    ]


def _choose(kind: str, own: Path | None) -> tuple[list[Path], str, bool]:
    if own is not None and (files := sort_files(Path(own)).get(kind)):
        return files, _own_credit(files), True
    return [HERE / name for name in BUNDLED[kind]], CREDITS.get(kind, ""), False


def _own_credit(files: list[Path]) -> str:
    return f"From {', '.join(file.name for file in files)}."


def _finite(array: np.ndarray, file: Path) -> np.ndarray:
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise refuse(file, f"the value at {where} is missing or infinite")
    return array


def _one_band(array: np.ndarray, file: Path) -> np.ndarray:
    if array.ndim == 3 and (array == array[..., :1]).all():
        return array[..., 0]
    if array.ndim != 2:
        raise refuse(file, f"a band is one grey image, but this has the shape {array.shape}")
    return array


def _rgb(array: np.ndarray, file: Path) -> np.ndarray:
    """In 8 bits. Values outside 0 to 255, or all within 0 to 1, are stretched to fit."""
    if array.ndim < 2 or array.shape[2:] not in [(), (3,)]:
        raise refuse(file, f"an image is height x width or height x width x 3, but this is {array.shape}")
    if array.dtype != np.uint8:
        array = _finite(array, file).astype(float)
        low, high = min(array.min(), 0), max(array.max(), 1)
        array = array if low == 0 and 1 < high <= 255 else (array - low) * 255 / (high - low)
        array = array.round().astype(np.uint8)
    return array if array.ndim == 3 else np.dstack([array] * 3)


def _same_size(arrays: list[np.ndarray], files: list[Path]) -> None:
    for array, file in zip(arrays, files, strict=True):
        if array.shape[:2] != arrays[0].shape[:2]:
            raise refuse(
                file, f"its size is {array.shape[:2]}, but that of {files[0].name} is {arrays[0].shape[:2]}"
            )


def _step(image: np.ndarray, file: Path, least: int) -> int:
    """The whole factor by which an image must shrink to print well and keep the experiments quick."""
    h, w = image.shape[:2]
    step = -(-max(h, w) // LONGEST_SIDE)
    if min(h, w) < least * step:
        raise refuse(
            file, f"the image is {w} x {h} pixels, but its shorter side needs at least {least * step}"
        )
    if (image == image[0, 0]).all():
        raise refuse(file, "the image is blank: all its pixels are the same")
    return step


def _shrunk(rgb: np.ndarray, step: int) -> np.ndarray:
    from PIL import Image

    return np.array(Image.fromarray(rgb).reduce(step))
