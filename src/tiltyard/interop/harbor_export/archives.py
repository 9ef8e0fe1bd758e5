"""Archives that are the same at every export, so that an engine's build cache serves them."""

import gzip
import io
import tarfile
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import Path

import tiltyard

_UID = 1000
Entries = Mapping[str, Path | bytes]


def pack(entries: Entries, archive: Path) -> None:
    """Links stay links. All can read everything, and the images' one user owns it."""
    folders = {str(parent) for name in entries for parent in Path(name).parents} - {"."}
    with (
        archive.open("wb") as file,
        gzip.GzipFile("", "wb", 1, file, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tar,
    ):
        for name in sorted(folders - entries.keys()):
            folder = tarfile.TarInfo(name)
            folder.type = tarfile.DIRTYPE
            tar.addfile(_plain(folder))
        for name, content in sorted(entries.items()):
            if isinstance(content, Path):
                tar.add(content, name, recursive=False, filter=_plain)
            else:
                entry = tarfile.TarInfo(name)
                entry.size = len(content)
                tar.addfile(_plain(entry), io.BytesIO(content))


def tree(folder: Path, under: str) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        if "__pycache__" not in (inside := path.relative_to(folder)).parts:
            yield f"{under}/{inside}", path


def tiltyard_itself(under: str) -> Entries:
    """As an installed package, since it is in no registry."""
    installed = metadata.distribution("tiltyard")
    about = f"{under}/tiltyard-{installed.version}.dist-info"
    heading = f"Metadata-Version: 2.1\nName: tiltyard\nVersion: {installed.version}\n"
    return {
        **dict(tree(Path(tiltyard.__file__).parent, f"{under}/tiltyard")),
        f"{about}/METADATA": heading.encode(),
        f"{about}/entry_points.txt": (installed.read_text("entry_points.txt") or "").encode(),
    }


def _plain(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.mode = 0o755 if entry.isdir() or entry.mode & 0o100 else 0o644
    entry.uid = entry.gid = _UID
    entry.uname = entry.gname = ""
    entry.mtime = 946_684_800
    return entry
