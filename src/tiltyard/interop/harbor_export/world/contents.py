"""What an agent can have seen in the files that it opened, as a job's evidence holds it."""

import asyncio
import contextlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tiltyard.core.errors import GraderError
from tiltyard.interop.harbor_export.world.access import Opened
from tiltyard.jobs.evidence import digest
from tiltyard.jobs.journal import Picture
from tiltyard.jobs.toolkit.setup import equip
from tiltyard.sandbox.config import SandboxConfig


async def contents(files: Sequence[Opened]) -> tuple[Picture, ...]:
    """They are read from the bytes that the job gave, never from what the agent left there."""
    found: list[Picture] = []
    for with_pictures in (False, True):
        if chosen := [file for file in files if file.with_pictures == with_pictures]:
            for file, text in zip(chosen, await _texts(chosen, with_pictures), strict=True):
                key = digest(file.data)
                found.append(Picture(digest=key, text=text))
                pages = range(1, _pages(file.data) + 1) if with_pictures else ()
                found += [Picture(digest=key, file_digest=key, page=page) for page in pages]
    return tuple(found)


async def _texts(files: Sequence[Opened], ocr: bool) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(number), file.name) for number, file in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(file.data)
        readdoc = equip(SandboxConfig()).mounts[0].source / "bin/readdoc"
        command = [sys.executable, "-IS", *map(str, (readdoc, *["--ocr"] * ocr, *paths))]
        done = await asyncio.to_thread(subprocess.run, command, capture_output=True)
    printed = done.stdout.decode(errors="replace")
    texts = re.split(rf"(?m)^==> {re.escape(folder)}/\d+/", printed)[1:]
    if len(texts) != len(files):  # its status is 1 even if one file is of no known format
        said = done.stderr.decode(errors="replace")[-500:]
        raise GraderError(f"The files that the agent opened could not be read: {said}")
    return texts


def _pages(data: bytes) -> int:
    if b"%PDF" in data[:1024]:
        import pypdfium2  # type: ignore[import-untyped, unused-ignore]

        with contextlib.suppress(pypdfium2.PdfiumError), pypdfium2.PdfDocument(data) as document:
            return len(document)
    return 1
