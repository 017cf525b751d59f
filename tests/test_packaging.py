"""An installed copy has everything that the checkout has."""

import tomllib
from pathlib import Path

import workings

ROOT = Path(__file__).parents[1]


def test_every_source_folder_is_packaged():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    tops = [ROOT / name.split(".")[1] for name in listed if name.count(".") == 1]
    folders = {file.parent.relative_to(ROOT) for top in tops for file in top.rglob("*.py")}
    folders = {folder for folder in folders if "templates" not in folder.parts}
    assert {"workings", *(".".join(("workings", *folder.parts)) for folder in folders)} == set(listed)


def test_every_public_name_exists():
    assert all(getattr(workings, name) is not None for name in workings.__all__)
