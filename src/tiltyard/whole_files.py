"""Writes a file so that a kill leaves the old one or the new one."""

import contextlib
import secrets
from pathlib import Path

from tiltyard.core.errors import UsageError


def write_whole(file: Path, content: str | bytes) -> None:
    draft = file.parent / f".{secrets.token_hex(4)}.tmp"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(file)
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
