"""The Python libraries that an export's images need, and the versions that made the export."""

import contextlib
import re
from collections.abc import Iterable
from importlib import metadata

OF_TOOLKIT = ("openpyxl", "pypdf", "pypdfium2", "typing_extensions")


def of_tiltyard() -> tuple[str, ...]:
    return _required_by("tiltyard")


def versions(wanted: Iterable[str]) -> str:
    """Constraints for pip: those of `wanted` and all that they need, as they are installed here."""
    found: dict[str, str] = {}
    pending = list(wanted)
    while pending:
        name = name_in(pending.pop())
        if name and name not in found:
            with contextlib.suppress(metadata.PackageNotFoundError):  # it is for another platform
                found[name] = metadata.version(name).partition("+")[0]
                pending += _required_by(name)
    return "".join(f"{name}=={version}\n" for name, version in sorted(found.items()))


def name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


def _required_by(name: str) -> tuple[str, ...]:
    return tuple(line for line in metadata.requires(name) or () if "extra ==" not in line)
