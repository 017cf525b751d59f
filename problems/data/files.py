"""Reads images and arrays, and decides which data set each of a user's files belongs to."""

import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...algebra.errors import InputError, Place
from .tables import read_table

Arrays = Mapping[str, np.ndarray]

MOST_BYTES = 500_000_000
IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".pgm", ".ppm")
TABLES = (".csv", ".tsv")
# What a file or its folder is called, in lower case, when it belongs to each data set.
NAMES = {
    "digits": r"digits|mnist.*",
    "bands": r"(bands?|tm|.*_b(?=\d))[ _-]?\d*",
    "frames": r"(frames?|flow)[ _-]?\d*",
    "photographs": r"photo(graph)?s?[ _-]?\d*",
}


def refuse(file: Path, cause: str) -> InputError:
    return InputError(cause, Place(str(file)))


def read(file: Path) -> Arrays:
    """A file's arrays by name, read-only. A lone array, such as an image, is named ""."""
    try:
        status = file.stat()
        if status.st_size > MOST_BYTES:
            raise refuse(file, f"the file is larger than {MOST_BYTES // 10**6} MB")
        return _read(file.absolute(), status.st_mtime_ns, status.st_size)
    except InputError:
        raise
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise refuse(file, f"this cannot be read as a {file.suffix} file: {error}") from error


def sort_files(own: Path) -> dict[str, list[Path]]:
    """The files of each data set that `own` holds, in the order of the numbers in their names."""
    if not own.exists():
        raise refuse(own, "there is no such file or folder")
    files = [own]
    if own.is_dir():
        inside = [
            list(path.iterdir()) if path.is_dir() and _named(path.name) else [path] for path in own.iterdir()
        ]
        files = [
            file
            for group in inside
            for file in group
            if not re.match(r"[._~]|tm_train|tm_test|mask[\W_\d]", file.name)
        ]
    found: dict[str, list[Path]] = {}
    for file in sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(12), str(file).lower())):
        if file.is_file() and file.suffix.lower() in READERS:
            folder = _named(file.resolve().parent.name) if own.is_dir() else None
            found.setdefault(_named(file.stem) or folder or _kind_by_content(file), []).append(file)
    if not found:
        raise refuse(own, f"found no data here; the formats are {', '.join(READERS)}")
    return found


def _named(name: str) -> str | None:
    return next((kind for kind, pattern in NAMES.items() if re.fullmatch(pattern, name.lower())), None)


def _kind_by_content(file: Path) -> str:
    if file.suffix.lower() in IMAGES:
        return "photographs"
    arrays = read(file)
    if "flow" in arrays:
        return "frames"
    if "y" in arrays:
        return "digits"
    shape = only_array(file).shape
    if len(shape) == 3 and shape[2] != 3:
        return "bands"
    return "photographs"


def only_array(file: Path) -> np.ndarray:
    arrays = read(file)
    if len(arrays) != 1:
        names = ", ".join(arrays) or "none"
        raise refuse(
            file, f"its arrays are {names}: give one, or x and y for digits, or i0, i1 and flow for frames"
        )
    return next(iter(arrays.values()))


@lru_cache(maxsize=32)
def _read(file: Path, *_version: int) -> Arrays:
    arrays = READERS[file.suffix.lower()](file)
    for name, array in arrays.items():
        if array.dtype.kind not in "buif" or not array.size:
            raise refuse(file, f"{name or 'the array'} holds no real numbers")
        array.flags.writeable = False
    return arrays


def _image(file: Path) -> Arrays:
    from PIL import Image, ImageOps

    try:
        with Image.open(file) as opened:
            if opened.format == "TIFF" and getattr(opened, "n_frames", 1) > 1:
                raise refuse(file, "this TIFF has several pages: save one file for each, or one .npy")
            image = ImageOps.exif_transpose(opened) or opened
            deep_or_grey = image.mode[0] in "IF" or image.mode == "L"
            return {"": np.array(image if deep_or_grey else image.convert("RGB"))}
    except Image.DecompressionBombError as error:
        raise refuse(file, "the image has too many pixels") from error


def _npy(file: Path) -> Arrays:
    with file.open("rb") as stream:
        return {"": np.lib.format.read_array(stream, allow_pickle=False)}


def _npz(file: Path) -> Arrays:
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise refuse(file, f"the arrays are larger than {MOST_BYTES // 10**6} MB")
    with np.load(file, allow_pickle=False) as arrays:
        return {name.lower(): np.asarray(array) for name, array in arrays.items()}


def _flo(file: Path) -> Arrays:
    """Middlebury's format: a tag, the width, the height, then (u, v) pairs, huge where unknown."""
    content = file.read_bytes()
    if content[:4] != b"PIEH":
        raise ValueError("it does not start with PIEH")
    width, height = np.frombuffer(content, "<i4", 2, 4)
    flow = np.frombuffer(content, "<f4", offset=12).reshape(height, width, 2)
    return {"flow": np.where(np.abs(flow) > 1e9, np.nan, flow)}


READERS: dict[str, Callable[[Path], Arrays]] = {
    **dict.fromkeys(IMAGES, _image),
    ".npy": _npy,
    ".npz": _npz,
    **dict.fromkeys(TABLES, read_table),
    ".flo": _flo,
}
