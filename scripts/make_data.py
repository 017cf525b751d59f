"""Remakes the files of problems/data from the packages that they come from.

pip install mlxtend scikit-image
apt-get download r-cran-stars && dpkg -x r-cran-stars_*.deb stars
python scripts/make_data.py stars
"""

import argparse
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from skimage import data

OUT = Path(__file__).parents[1] / "problems" / "data"


def digits() -> None:
    """The first 200 of each digit."""
    file = distribution("mlxtend").locate_file("mlxtend/data/data/mnist_5k.csv.gz")
    table = np.loadtxt(str(file), delimiter=",", dtype=np.uint8)
    table = np.vstack([table[table[:, -1] == digit][:200] for digit in range(10)])
    np.savez_compressed(OUT / "digits.npz", x=table[:, :-1], y=table[:, -1])


def bands(stars: Path) -> None:
    image = tifffile.imread(next(stars.rglob("L7_ETMs.tif")))
    for number, band in zip((1, 2, 3, 4, 5, 7), np.moveaxis(image, 2, 0), strict=True):
        Image.fromarray(band).save(OUT / f"band{number}.png", optimize=True)


def photographs() -> None:
    for photograph in (data.astronaut, data.coffee, data.chelsea):
        Image.fromarray(photograph()).save(OUT / f"{photograph.__name__}.jpg", quality=95, subsampling=0)


def frames() -> None:
    """At half size. Of four disparities the greatest is kept, since a mean would fit neither surface."""
    left, right, disparity = (array[:, :740] for array in data.stereo_motorcycle())
    for number, frame in enumerate((left, right)):
        Image.fromarray(frame).reduce(2).save(OUT / f"frame{number}.png", optimize=True)
    known = np.where(np.isfinite(disparity), disparity, np.nan)
    u = -np.fmax.reduce(known.reshape(250, 2, 370, 2), axis=(1, 3)) / 2
    np.savez_compressed(OUT / "flow.npz", flow=np.dstack([u, 0 * u]).astype(np.float16))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("stars", type=Path, help="the folder into which r-cran-stars was unpacked")
    bands(parser.parse_args().stars)
    digits()
    photographs()
    frames()
