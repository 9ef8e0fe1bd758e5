"""Other people's source trees at `prepare` time: unpacked, edited, and shown to the agent."""

import asyncio
import os
import shutil
import tomllib
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

import tiltyard
from tiltyard.catalog.c_compiler import cache, host, split


class Edit(BaseModel, frozen=True, extra="forbid"):
    """Text of ours to insert in `file`, right after the one place that reads `after`."""

    file: str
    after: str
    insert: str


def require(packages: Mapping[str, str], purpose: str) -> None:
    """Stop unless each program is installed. `packages` maps it to the package that has it."""
    if missing := [program for program in packages if not shutil.which(program)]:
        names = " ".join(dict.fromkeys(packages[program] for program in missing))
        raise tiltyard.InfrastructureError(
            f"{purpose} needs {', '.join(missing)}. Run: sudo apt-get install {names}"
        )


async def unpack(archive: Path, folder: Path, *patterns: str) -> None:
    """Unpack the archive's one top folder as `folder`: all of it, or what matches `patterns`."""
    folder.mkdir(parents=True)
    threads = ["--use-compress-program=xz -T0"] if archive.suffix == ".xz" else []
    options = ["--strip-components=1", "--no-same-owner", "--wildcards", *threads]
    await host.output("tar", "-xf", archive, "-C", folder, *options, *patterns)


def apply_edits(edits: Path, tree: Path) -> None:
    for edit in map(Edit.model_validate, tomllib.loads(edits.read_text())["edit"]):
        path = tree / edit.file
        source, anchor = path.read_bytes(), edit.after.encode()
        if (count := source.count(anchor)) != 1:
            raise tiltyard.InfrastructureError(
                f"{edits} wants one {edit.after!r} in {edit.file}, which has {count}"
            )
        path.write_bytes(source.replace(anchor, anchor + edit.insert.encode()))


def mark_held_out(tree: Path) -> None:
    (tree / ".canary").write_text(split.CANARY)


def data_files(folder: Path) -> list[Path]:
    """The files of ours that a cache entry is made from."""
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".md")


async def publish(visible: Path, target: Path) -> None:
    """Make `target` a copy of `visible`, a folder of a cache entry, unless it is one already."""
    stamp, version = target / ".version", visible.relative_to(cache.root()).parts[0]

    async def fill(draft: Path) -> None:
        await asyncio.to_thread(
            shutil.copytree, visible, draft, copy_function=_link_or_copy, dirs_exist_ok=True
        )
        (draft / stamp.name).write_text(version)

    async with cache.locked(target):
        if target.exists() and not (stamp.exists() and stamp.read_text() == version):
            # Without its stamp, a folder that was half deleted is not taken for a whole one.
            stamp.unlink(missing_ok=True)
            shutil.rmtree(target)
    await cache.make_once(target, fill)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)
