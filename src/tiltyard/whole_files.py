"""Writes a file so that a kill leaves the old one or the new one."""

from pathlib import Path

from tiltyard.core.errors import UsageError


def write_whole(file: Path, text: str) -> None:
    draft = file.parent / f".{file.name}.tmp"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text, encoding="utf-8", errors="replace")
        draft.replace(file)
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}.") from None
