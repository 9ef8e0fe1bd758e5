"""The user's files, as they travel. On a node each lies at its whole path beneath one folder."""

import contextlib
import fcntl
import io
import os
import tarfile
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from tiltyard.core.errors import UsageError
from tiltyard.runs.database import FILE_NAME
from tiltyard.sandbox.folders import cache_folder, remove_folder

MOST_BYTES = 2**30


class Item(NamedTuple):
    """A file or folder. What a sandbox is shown goes `as_it_is`, also within another item: with
    hidden files, and links as links, whose targets the agent must not get."""

    path: Path
    as_it_is: bool = False


class Parcel(NamedTuple):
    """`unsent` are too large, and are used where they lie on each node."""

    archive: bytes
    sent: list[Path]
    unsent: list[Path]


def moved(root: Path, path: str | Path) -> Path:
    return root / os.path.relpath(path, "/")


def pack(items: Iterable[Item]) -> Parcel:
    file, packed, items = io.BytesIO(), set[Path](), sorted(set(items))
    exact = {item.path.resolve() for item in items if item.as_it_is}
    sent: list[Path] = []
    unsent: list[Path] = []
    try:
        with tarfile.open(fileobj=file, mode="w") as archive:
            for item in items:
                if (entries := _unless_too_large(item.path, exact)) is None:
                    unsent.append(item.path)
                    continue
                sent += [] if item.path in packed else [item.path]
                for path, source in entries:
                    if path not in packed:
                        archive.add(source, os.path.relpath(path, "/"), recursive=False)
                        packed.add(path)
    except OSError as error:
        raise UsageError(
            f"Cannot send {error.filename} to the cluster: {error.strerror}."
        ) from None
    return Parcel(file.getvalue(), sent, unsent)


def paths_in(folder: Path) -> list[Path]:
    """Those that are sent with it."""
    return [path for path, _ in _unless_too_large(folder, ()) or ()]


def _unless_too_large(top: Path, exact: Collection[Path]) -> list[tuple[Path, Path]] | None:
    entries, size = [], 0
    for path, source in _walk(top, top.resolve(), (), exact):
        entries.append((path, source))
        if (size := size + tarfile.BLOCKSIZE + source.lstat().st_size) > MOST_BYTES:
            return None
    return entries


def _walk(
    path: Path, source: Path, above: tuple[Path, ...], exact: Collection[Path]
) -> Iterator[tuple[Path, Path]]:
    """Each entry's path, and where its content is. A link that leaves the item is followed,
    unless it lies in one of the `exact` folders."""
    as_it_is = any(folder in exact for folder in above)
    if source.is_symlink():
        target = Path(os.path.realpath(source))
        stays = target.is_relative_to(above[0]) and not source.readlink().is_absolute()
        holds_us = any(folder.is_relative_to(target) for folder in above)
        if as_it_is or stays or holds_us or not target.exists():
            yield path, source
            return
        source = target
    if source.is_file() or source.is_dir():
        yield path, source
    if source.is_dir():
        for child in sorted(source.iterdir()):
            if as_it_is or source in exact or not _stays_behind(child, on_top=not above):
                yield from _walk(path / child.name, child, (*above, source), exact)


def _stays_behind(path: Path, on_top: bool) -> bool:
    """Deeper down, a hidden file or a virtual environment may be part of a task."""
    if path.name == "__pycache__" or os.path.exists(path / FILE_NAME):
        return True
    return on_top and (path.name.startswith(".") or os.path.exists(path / "pyvenv.cfg"))


async def unpack(
    name: str, fetch: Callable[[], Awaitable[bytes]], unsent: Sequence[Path]
) -> tuple[Path, IO[str]]:
    """The folder, which a node's workers share, and a file to keep open while it is in use."""
    for path in unsent:
        if not path.exists():
            raise UsageError(f"{path} is too large to send, so each node needs it at that path.")
    folder = cache_folder("cluster") / name
    with _in_turn():
        folder.mkdir(mode=0o700, exist_ok=True)
        hold = open(folder / "in-use", "w")  # noqa: SIM115
        fcntl.flock(hold, fcntl.LOCK_SH)
        if not (folder / "files").exists():
            _extract(await fetch(), folder / "partial", unsent)
            (folder / "partial").rename(folder / "files")
    return folder / "files", hold


def sweep() -> None:
    """Remove the parcels that no worker holds, also those of workers that were killed."""
    with _in_turn():
        for held in cache_folder("cluster").glob("*/in-use"):
            with open(held) as hold, contextlib.suppress(BlockingIOError):
                fcntl.flock(hold, fcntl.LOCK_EX | fcntl.LOCK_NB)
                remove_folder(held.parent)


def _extract(data: bytes, root: Path, unsent: Sequence[Path]) -> None:
    if root.exists():
        remove_folder(root)
    root.mkdir()
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        # Python's own filters change modes. This one only keeps from writing through a link.
        archive.extraction_filter = lambda member, _: (
            member if _is_within(root, (root / member.name).parent) else None
        )
        archive.extractall(root)
    for path in unsent:
        if os.path.lexists(link := moved(root, path)) and not _is_within(root, link):
            continue  # within another of them
        remove_folder(link)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(path)


def _is_within(root: Path, path: Path) -> bool:
    return path.resolve().is_relative_to(root.resolve())


@contextlib.contextmanager
def _in_turn() -> Iterator[None]:
    cache_folder("cluster").mkdir(parents=True, exist_ok=True)
    with open(cache_folder("cluster") / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
