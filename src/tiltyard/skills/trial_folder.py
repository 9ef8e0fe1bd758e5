"""Keeps a trial's folder for one process, and for the settings that it began with."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import JsonValue

from tiltyard.core.errors import UsageError
from tiltyard.runs.runner import alone
from tiltyard.whole_files import write_whole

FORMAT = 1

_FILE = "trial.json"


def check_folder(folder: Path, settings: Mapping[str, JsonValue], resume: bool) -> None:
    if not (folder / _FILE).is_file():
        return
    if not resume:
        raise UsageError(f"{folder} holds a trial. Add --resume, or name another --out.")
    had = _stored_settings(folder / _FILE)
    for key in [*had, *settings]:
        if had.get(key) != settings.get(key):
            raise UsageError(
                f"Cannot resume {folder}: its {key} was {had.get(key)!r:.200}, not "
                f"{settings.get(key)!r:.200}. Use the same settings, or another --out."
            )


@contextlib.contextmanager
def claim(folder: Path, settings: Mapping[str, JsonValue], resume: bool) -> Iterator[None]:
    with alone(folder, "trial", f"at work in {folder}"):
        check_folder(folder, settings, resume)
        document = json.dumps({"format": FORMAT, "settings": settings}, indent=1)
        write_whole(folder / _FILE, f"{document}\n")
        yield


def _stored_settings(file: Path) -> dict[str, JsonValue]:
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] <= FORMAT:
            return dict(stored["settings"])
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"{file} is damaged. Begin again with another --out.") from None
    raise UsageError(
        f"{file} has format {stored['format']}, and this Tiltyard reads up to {FORMAT}. Upgrade it."
    )
