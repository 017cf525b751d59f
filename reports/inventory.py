"""The record, kept in an output folder, of the files that each command wrote there."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..algebra.errors import InputError, Place
from .files import as_disks_compare, write_atomically

INVENTORY = ".workings.json"
_VERSION = 1


class Inventory:
    """One command's files by their relative names, so that the folder can be moved or copied.

    A file has the digests of each content that is known to be ours.
    """

    def __init__(self, folder: Path, command: str) -> None:
        self._path, self._command = folder / INVENTORY, command
        self._commands = _read(self._path)
        own = self._commands.get(command, {})
        self.is_new = command not in self._commands
        self.is_unfinished = bool(own.get("unfinished"))  # the last run was stopped while it moved files in
        self.is_inherited = bool(own.get("inherited"))  # some files are from before there were inventories
        self.files: dict[str, list[str]] = own.get("files", {})
        self._spellings: dict[str, list[str]] = {}
        for name in self.files:
            self._spellings.setdefault(as_disks_compare(name), []).append(name)

    def digests(self, name: str) -> set[str]:
        """Under any spelling of the name: macOS and Windows take `Ada.html` for `ada.html`."""
        return {it for each in self._spellings.get(as_disks_compare(name), ()) for it in self.files[each]}

    def save(self, files: Mapping[str, Iterable[str]], *, unfinished: bool) -> None:
        listed = {name: sorted(files[name]) for name in sorted(files)}
        own = {"unfinished": unfinished, "inherited": self.is_inherited, "files": listed}
        stored = {"version": _VERSION, "commands": self._commands | {self._command: own}}
        write_atomically(self._path, json.dumps(stored, indent=1) + "\n")


def recorded_files(folder: Path) -> dict[str, list[str]]:
    """The names of the files that each command wrote in this folder."""
    return {command: list(own["files"]) for command, own in _read(folder / INVENTORY).items()}


def _read(path: Path) -> dict[str, dict]:
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != _VERSION:
            raise ValueError(f"its version is {stored['version']}")
        for own in stored["commands"].values():
            for name, digests in own["files"].items():
                if _leads_out(name) or not all(map(str.isalnum, digests)):
                    raise ValueError(f"the entry for {name!r} is damaged")
        return stored["commands"]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        cause = (
            f"cannot read this record of the files that were written here ({error}). "
            "Delete it: the next run then keeps a copy of each file that it replaces."
        )
        raise InputError(cause, Place(str(path))) from None


def _leads_out(name: str) -> bool:
    return any(it.anchor or ".." in it.parts for it in (PurePosixPath(name), PureWindowsPath(name)))
