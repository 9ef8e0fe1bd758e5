"""Unpacks a published archive into the cache, once."""

import gzip
import hashlib
import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path, PurePosixPath

import tiltyard


def is_archive(file: Path) -> bool:
    """By content too, since the hub's cache keeps files under their hashes."""
    with file.open("rb") as stream:
        return stream.read(2) == b"\x1f\x8b" or file.name.endswith((".tar", ".tar.gz", ".tgz"))


def unpacked(archive: Path) -> Path:
    with archive.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    folder = tiltyard.cache_folder("spreadsheetbench") / f"v1-{digest}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix="unpacking-") as scratch:
            (draft := Path(scratch, "files")).mkdir()
            _extract(archive, draft)
            draft.rename(folder)
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise tiltyard.UsageError(
            f"{archive} is not a whole tar archive ({cause}). Download it again."
        ) from None
    except OSError as error:
        if not folder.is_dir():  # Otherwise another process got there first.
            raise tiltyard.InfrastructureError(
                f"{archive} could not be unpacked in {folder.parent}: {error}. "
                "Set TILTYARD_CACHE to a folder that can be written."
            ) from error
    return folder


def _extract(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as members:
        for member in members:
            path = PurePosixPath(member.name)
            if path.is_absolute() or ".." in path.parts or member.issym():
                raise tiltyard.UsageError(
                    f"{archive}: the entry {member.name!r} is a link, or leads out of its folder."
                )
            if content := members.extractfile(member):
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                with (folder / path).open("wb") as file:
                    shutil.copyfileobj(content, file)
