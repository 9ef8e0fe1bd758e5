"""The reference submission: tcc's pinned source and a build.sh of ours. It earns a part."""

import asyncio
import re
import shutil
import tarfile
from pathlib import Path

from tiltyard.catalog.c_compiler import cache, sources

BUILD_SCRIPT = Path(__file__).with_name("reference_files") / "build.sh"
_NEEDED = re.compile(r"COPYING|VERSION|(include|lib)/.+|(?!arm|c67|il-|riscv)[^/]+\.(c|h|def)")


def submission() -> Path:
    pin = sources.pinned("tcc").model_dump_json()
    return cache.entry("reference", Path(__file__), BUILD_SCRIPT, pin)


async def prepare(folder: Path | None, report: cache.Report) -> None:
    async def fill(draft: Path) -> None:
        archive = await sources.fetch("tcc", folder, report)
        report("Assembling the reference from tcc")
        await asyncio.to_thread(_repack, archive, draft / "tcc.tar.gz")
        shutil.copy(BUILD_SCRIPT, draft)

    await cache.make_once(submission(), fill)


def _repack(archive: Path, packed: Path) -> None:
    """The source stays in one small file, because every test copies the workspace."""
    with tarfile.open(archive) as whole, tarfile.open(packed, "w:gz") as part:
        for member in whole:
            if member.isfile() and _NEEDED.fullmatch(member.name.removeprefix("./")):
                part.addfile(member, whole.extractfile(member))
