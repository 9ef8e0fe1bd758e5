"""The audits, rigs and trainings of a folder. One that cannot be read hides no other."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from tiltyard.core.errors import TiltyardError
from tiltyard.report.audits import StoredAudit
from tiltyard.report.folder import Folder

T = TypeVar("T")


def audits(folder: Folder) -> dict[str, Any]:
    """The latest of each environment, under each briefing, judge and stack of layers."""
    found, faults = _read(folder.audits, StoredAudit.read)
    latest = {
        (a.report.environment.name, a.report.environment.version, a.briefing, a.layers, a.judge): a
        for a in sorted((audit for _, audit in found), key=lambda audit: audit.created_at)
    }
    shown = sorted(latest.values(), key=lambda audit: audit.report.environment.name)
    names = dict.fromkeys(check.name for audit in shown for check in audit.report.checks)
    return {"audits": shown, "names": names, "earlier": len(found) - len(shown), "faults": faults}


def rigs(folder: Folder) -> dict[str, Any]:
    from tiltyard.rigger import account
    from tiltyard.rigger.folder import RigFolder

    found, faults = _read(folder.rigs, lambda file: RigFolder(file.parent).read())
    return {"rigs": found, "faults": faults, "account": account}


def trainings(folder: Folder) -> dict[str, Any]:
    from tiltyard.train.records import Training

    found, faults = _read(folder.trainings, lambda file: Training.read(file.parent))
    return {"trainings": found, "faults": faults}


def _read(
    files: Sequence[Path], read: Callable[[Path], T | None]
) -> tuple[list[tuple[Path, T]], list[str]]:
    found, faults = [], []
    for file in files:
        try:
            if record := read(file):
                found.append((file.parent, record))
        except TiltyardError as error:
            faults.append(str(error))
    return found, faults
