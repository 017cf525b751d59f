"""The bundled data sets, and a user's own in their place."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

from workings.algebra.errors import InputError
from workings.impl import images
from workings.problems import data

RNG = np.random.default_rng(0)
RGB = RNG.integers(0, 256, (130, 140, 3), np.uint8)
X, Y = RNG.integers(0, 256, (40, 36)), np.arange(40) % 10
FLOW = np.full((130, 140, 2), [1.5, -2])


def table(rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows)


def folder(path, files):
    for name, content in files.items():
        file = path / name
        file.parent.mkdir(exist_ok=True)
        if isinstance(content, str | bytes):
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        elif isinstance(content, dict):
            np.savez(file, **content)
        elif file.suffix == ".npy":
            np.save(file, content)
        else:
            Image.fromarray(content).save(file)
    return path


def test_the_bundled_sets():
    assert sum(file.stat().st_size for file in data.HERE.glob("*.*")) < 2_000_000
    assert (data.digits().x.shape, np.bincount(data.digits().y).tolist()) == ((2000, 784), [200] * 10)
    assert data.bands().image.shape == (352, 349, 6)
    assert [data.photograph(name).grey.shape for name in data.PHOTOGRAPHS] == [
        (512, 512),
        (400, 600),
        (300, 451),
    ]


def test_the_bundled_flow_carries_one_frame_to_the_other():
    frames = data.frames()
    y, x = np.nonzero(~np.isnan(frames.flow[..., 0]))
    u, v = frames.flow[y, x].T
    errors = [
        np.abs(images.sample(frames.i1, x + u + off, y + v) - frames.i0[y, x]).mean() for off in (-1, 0, 1)
    ]
    assert errors[1] < min(errors[0], errors[2], 10)


def test_one_photograph_replaces_all_photographs_and_nothing_else(tmp_path):
    own = folder(tmp_path, {"my cat.PNG": RGB}) / "my cat.PNG"
    assert_array_equal(data.photograph("coffee", own).rgb, RGB)
    assert data.describe(own) == [
        "digits: bundled.",
        "bands: bundled.",
        "photographs: From my cat.PNG.",
        "frames: bundled.",
    ]


@pytest.mark.parametrize(
    "files", [{"a.npy": RGB / 255}, {"a.npy": RGB.astype(int)}, {"a.png": np.dstack([RGB, RGB[..., 0]])}]
)
def test_photographs_of_other_types(tmp_path, files):
    assert_array_equal(data.photograph(own=folder(tmp_path, files)).rgb, RGB)


def test_a_large_photograph_shrinks_and_a_changed_file_is_read_again(tmp_path):
    assert data.photograph(own=folder(tmp_path, {"a.png": RGB})).rgb.shape == RGB.shape
    assert data.photograph(own=folder(tmp_path, {"a.png": np.tile(RGB, (5, 5, 1))})).rgb.shape == (
        325,
        350,
        3,
    )


@pytest.mark.parametrize(
    "files",
    [
        {"a.npz": {"X": X.reshape(40, 6, 6), "y": Y}},
        {"a.csv": table(np.c_[X, Y])},
        {
            "a.csv": "\ufeffMy digits\r\n\r\n"
            + table([["Label", *range(36)], *np.c_[Y, X]], ";")
            + "\r\n;;;\r\n"
        },
        {"a.csv": table(np.c_[X, Y] * 1.0, ";").replace(".", ",")},
        {"a.tsv": table(np.c_[Y, X], "\t")},
    ],
)
def test_own_digits(tmp_path, files):
    digits = data.digits(folder(tmp_path, files))
    assert (digits.x.tolist(), digits.y.tolist(), digits.shape) == (X.tolist(), Y.tolist(), (6, 6))


@pytest.mark.parametrize(
    "files",
    [
        {"tm2.png": RGB[..., 0], "tm10.png": RGB[..., 1], "tm_train.png": RGB[..., 2]},
        {"Bands/a.tif": RGB[..., 0].astype(np.uint16), "Bands/b.png": RGB[..., [1, 1, 1]]},
        {"scene.npy": RGB[..., :2]},
        {"scene.npy": np.moveaxis(RGB, 2, 0)[:2]},
    ],
)
def test_own_bands(tmp_path, files):
    assert_array_equal(data.bands(folder(tmp_path, files)).image, RGB[..., :2])
    assert not data.photograph(own=tmp_path).is_own


FLO = b"PIEH" + np.array([140, 130], "<i4").tobytes() + FLOW.astype("<f4").tobytes()


@pytest.mark.parametrize(
    "files",
    [
        {"frame9.png": RGB, "frame10.png": ~RGB, "flow9.flo": FLO},
        {"frames/a.png": RGB, "frames/b.png": ~RGB, "flow.npy": FLOW},
        {"clip.npz": {"i1": ~RGB, "i0": RGB, "flow": FLOW}},
    ],
)
def test_own_frames(tmp_path, files):
    frames = data.frames(folder(tmp_path, files))
    assert_array_equal(np.dstack([frames.i0, frames.i1, frames.flow]), np.dstack([RGB, ~RGB, FLOW]))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": "hello"}, "found no data"),
        ({"a.png": "hello"}, "a.png: .*cannot be read"),
        ({"a.npz": ""}, "a.npz: .*cannot be read"),
        ({"a.npy": np.array([{}])}, "a.npy: .*cannot be read"),
        ({"a.npy": np.arange(5)}, "a.npy: an image is"),
        ({"a.npy": np.full((200, 200), np.nan)}, r"a.npy: the value at \[0, 0\]"),
        ({"a.png": RGB * 0}, "a.png: the image is blank"),
        ({"a.png": RGB[:50]}, "a.png: .*at least 128"),
        ({"a.npz": {"p": X, "q": X}}, "a.npz: its arrays are p, q"),
        ({"a.npz": {"x": X, "y": Y + 1}}, "0 to 9"),
        ({"a.npz": {"x": X[:, 1:], "y": Y}}, "square"),
        ({"a.csv": "1,2,3\n4,x,6"}, "a.csv, line 2, column 2: 'x'"),
        ({"a.csv": "1,2,3\n4,5,6,7"}, "a.csv, line 2: .*4 values"),
        ({"a.csv": table(np.c_[Y, X % 10])}, "which column"),
        ({"band1.png": RGB[..., 0], "band2.png": RGB[1:, :, 0]}, "band2.png: its size"),
        ({"frame0.png": RGB, "frame1.png": RGB}, "2 frames and 0 flows"),
    ],
)
def test_bad_data_names_the_file_and_the_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        data.describe(folder(tmp_path, files))
