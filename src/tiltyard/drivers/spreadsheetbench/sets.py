"""Finds the published sets of tasks, under `--data` or on the hub."""

from collections.abc import Sequence
from pathlib import Path

import tiltyard
from tiltyard.drivers.hub import from_hub
from tiltyard.drivers.spreadsheetbench.archives import is_archive, unpacked

REPOSITORY = "KAKA22/SpreadsheetBench"
_ON_THE_HUB = ("spreadsheetbench_912_v0.1.tar.gz", "spreadsheetbench_verified_400.tar.gz")
_SIGNS = {"full": "_912", "verified": "verified_400", "sample": "sample_data_200"}
_TASK_FILE = "dataset.json"


def find_sets(data: Path | None) -> dict[str | None, Path]:
    """Each set's file of tasks, by its split. A set that has been renamed has no split."""
    data = data or from_hub(REPOSITORY, _ON_THE_HUB)
    files = _task_files(data)
    if not files:
        raise tiltyard.UsageError(
            f"{data} holds no {_TASK_FILE}. Give SpreadsheetBench's archive, or the folder "
            "that it unpacks to."
        )
    named = {_split(file.parent): file for file in files}
    if len(files) == 1:
        return named
    if len(named) < len(files) or None in named:
        raise tiltyard.UsageError(
            f"{data} holds several sets of tasks. Give one of: {', '.join(map(str, files))}"
        )
    return {split: named[split] for split in _SIGNS if split in named}


def _task_files(data: Path) -> list[Path]:
    if data.is_file():
        return _unpacked_in(unpacked(data)) if is_archive(data) else [data]
    if data.name == "spreadsheet" and (data.parent / _TASK_FILE).is_file():
        data = data.parent
    if (data / _TASK_FILE).is_file():
        return [data / _TASK_FILE]
    files = _unpacked_in(data)
    had = {None, *(_split(file.parent) for file in files)}
    archives = _found(data, ("*.tar.gz", "data/*.tar.gz"))
    published = [archive for archive in archives if _split(archive) not in had]
    for archive in published if published or files else archives:
        files += _unpacked_in(unpacked(archive))
    return files


def _unpacked_in(folder: Path) -> list[Path]:
    return _found(folder, (_TASK_FILE, f"*/{_TASK_FILE}", f"*/*/{_TASK_FILE}"))


def _found(folder: Path, patterns: Sequence[str]) -> list[Path]:
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return [path for path in paths if not path.name.startswith("._")]


def _split(path: Path) -> str | None:
    return next((split for split, sign in _SIGNS.items() if sign in path.name), None)
