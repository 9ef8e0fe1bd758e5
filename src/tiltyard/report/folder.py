"""Finds what there is to show in a folder: stores, rigs, trainings and audits."""

import os
from pathlib import Path

from tiltyard.core.errors import NotFoundError, TiltyardError
from tiltyard.core.value import digest_of
from tiltyard.report.audits import SUFFIX
from tiltyard.report.reader import Reader
from tiltyard.runs.database import FILE_NAME

_DEEPEST = 4
_SKIPPED = {"blobs", "locks", "node_modules", "__pycache__"}


class Folder:
    """`faults` say why a store that was found cannot be read."""

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise NotFoundError(f"{path} is not a folder. Name the one that was given as --out.")
        self.path = path
        self.stores: dict[str, Reader] = {}
        self.look()

    def look(self) -> str:
        """Find what is new, and give a word that differs whenever anything has changed."""
        self.rigs: list[Path] = []
        self.trainings: list[Path] = []
        self.audits: list[Path] = []
        self.faults: list[str] = []
        for key in [key for key, store in self.stores.items() if store.is_replaced()]:
            self.stores.pop(key).close()
        found: dict[str, Reader] = {}
        for where, folders, files in os.walk(self.path):
            here = Path(where)
            is_deepest = len(here.relative_to(self.path).parts) >= _DEEPEST
            wanted = (name for name in folders if name not in _SKIPPED and name[0] != ".")
            folders[:] = [] if is_deepest else sorted(wanted)
            self.rigs += [here / "rig.json"] * ("rig.json" in files)
            self.trainings += [here / "train.json"] * ("train.json" in files)
            self.audits += [here / name for name in sorted(files) if name.endswith(SUFFIX)]
            if FILE_NAME in files:
                key = self.key_of(here)
                try:
                    found[key] = self.stores.get(key) or Reader(here, key, self.name_of(here))
                except TiltyardError as error:
                    self.faults.append(str(error))
        for key in self.stores.keys() - found.keys():
            self.stores[key].close()
        self.stores = found
        times = [_time_of(file) for file in (*self.rigs, *self.trainings, *self.audits)]
        return digest_of([times, [store.changes() for store in found.values()], self.faults])

    @property
    def is_empty(self) -> bool:
        return not (self.stores or self.rigs or self.trainings or self.audits)

    def name_of(self, folder: Path) -> str:
        return str(folder.relative_to(self.path)) if folder != self.path else folder.resolve().name

    def key_of(self, folder: Path) -> str:
        return digest_of(str(folder.relative_to(self.path)))[:8]

    def store(self, key: str) -> Reader:
        if key not in self.stores:
            raise NotFoundError("There is no such store in this folder.")
        return self.stores[key]

    def close(self) -> None:
        for store in self.stores.values():
            store.close()


def _time_of(file: Path) -> int:
    return file.stat().st_mtime_ns if file.exists() else 0
