"""What `tiltyard prepare c-compiler` does. Every stage is cached, so a second run resumes."""

import asyncio
import functools
from pathlib import Path

from tiltyard.catalog.c_compiler import (
    basics,
    cache,
    copies,
    linux,
    programs,
    reference,
    systems,
    torture_cases,
)


def fixtures() -> Path:
    """The visible tests, and nothing that is held out."""
    return _home() / "fixtures"


def prepared() -> bool:
    needed = (_home() / "complete", systems.build_system(), reference.submission())
    return all(path.exists() for path in needed)


async def prepare(folder: Path | None, report: cache.Report) -> None:
    async def large_programs() -> None:
        await programs.prepare(folder, report, fixtures())
        await linux.prepare(folder, report, fixtures())

    async with cache.locked(_home()):
        await systems.prepare(report)
        await reference.prepare(folder, report)
        await copies.prepare(report)
        await basics.prepare(fixtures())
        # Side by side, so one downloads while the other computes; and if one fails, the other
        # still finishes and is kept.
        stages = (torture_cases.prepare(folder, report, fixtures()), large_programs())
        for outcome in await asyncio.gather(*stages, return_exceptions=True):
            if outcome:
                raise outcome
        for lock in list(fixtures().rglob(".*.lock")):
            lock.unlink()
        cache.share(fixtures())
        (_home() / "complete").touch()


def _home() -> Path:
    return cache.root() / _name()


@functools.cache
def _name() -> str:
    """Any change to this package asks for a `prepare`, which redoes only the stages it touches."""
    paths = sorted(Path(__file__).parent.rglob("*"))
    files = [path for path in paths if path.is_file() and "__pycache__" not in path.parts]
    return cache.entry("prepared", *files, *(file.name for file in files)).name
