"""Entries of the cache: each is made once, and appears whole or not at all."""

import asyncio
import fcntl
import hashlib
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import tiltyard

Report = Callable[[str], None]


def root() -> Path:
    return tiltyard.cache_folder("c-compiler")


def entry(name: str, *inputs: bytes | str | Path) -> Path:
    """A path that changes whenever one of `inputs` does. A path stands for its file's content."""
    digest = hashlib.sha256()
    for item in inputs:
        content = item.read_bytes() if isinstance(item, Path) else item
        digest.update(content.encode() if isinstance(content, str) else content)
    return root() / f"{name}-{digest.hexdigest()[:12]}"


@asynccontextmanager
async def locked(path: Path) -> AsyncIterator[None]:
    """Keep other tasks and processes from working on `path`. A killed holder lets go."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(f".{path.name}.lock").open("w") as file:
        while True:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(0.1)
        yield


async def make_once(folder: Path, fill: Callable[[Path], Awaitable[None]]) -> Path:
    """Unless `folder` exists, have `fill` write a draft, which then takes its place."""
    if folder.exists():
        return folder
    async with locked(folder):
        if not folder.exists():
            draft = folder.with_name(f".{folder.name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                await fill(draft)
                share(draft)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder


def share(folder: Path) -> None:
    """Let everyone read `folder`, whatever the umask: a sandbox runs as another user."""
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def read(path: Path) -> bytes:
    """A cached file's content. Its absence is our failure, never the submission's."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise damaged(path, error) from error


def damaged(path: Path, why: object) -> Exception:
    return tiltyard.InfrastructureError(
        f"The cached file {path} cannot be used ({why}). "
        f"Delete {root()} and run: tiltyard prepare c-compiler"
    )
