"""The tasks of a folder. One that is refused keeps its place, so that seeds stay as they are."""

import logging
from pathlib import Path

from tiltyard.core.errors import NotFoundError, UsageError
from tiltyard.interop.harbor_import.options import Options
from tiltyard.interop.harbor_import.task import HarborTask

Read = HarborTask | str  # or why it is refused

_log = logging.getLogger("tiltyard")
_warned: set[str] = set()


def read_all(folder: Path, options: Options) -> dict[str, Read]:
    """By name. At least one is not refused."""
    if (folder / "task.toml").exists():
        read: dict[str, Read] = {folder.name: HarborTask(folder, options)}
    else:
        homes = sorted(file.parent for file in folder.glob("*/task.toml"))
        read = {home.name: _read(home, options) for home in homes}
    if not read:
        raise NotFoundError(
            f"{folder} is neither a Harbor task nor a folder of them: no task.toml."
        )
    if all(isinstance(task, str) for task in read.values()):
        raise UsageError(f"No task in {folder} can be imported. {next(iter(read.values()))}")
    for seed, refusal in enumerate(read.values()):
        if isinstance(refusal, str) and refusal not in _warned:
            _warned.add(refusal)
            _log.warning("Seed %d is refused. %s", seed, refusal)
    return read


def _read(folder: Path, options: Options) -> Read:
    try:
        return HarborTask(folder.resolve(), options)
    except UsageError as error:
        return str(error)
