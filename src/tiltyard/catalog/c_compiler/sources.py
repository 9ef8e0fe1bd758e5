"""Pinned source archives, from a folder, Debian's packages or upstream, verified and cached."""

import asyncio
import hashlib
import shutil
import tomllib
from pathlib import Path

import httpx
from pydantic import BaseModel

import tiltyard
from tiltyard.catalog.c_compiler import apt, cache

PINS = Path(__file__).with_name("sources.toml")


class Debian(BaseModel, frozen=True, extra="forbid"):
    package: str
    file: str
    sha256: str

    async def download(self, folder: Path) -> None:
        await apt.download(self.package, self.sha256, folder)


class Upstream(BaseModel, frozen=True, extra="forbid"):
    url: str
    sha256: str

    @property
    def file(self) -> str:
        return self.url.rpartition("/")[2]

    async def download(self, folder: Path) -> None:
        try:
            async with (
                httpx.AsyncClient(follow_redirects=True, timeout=60) as client,
                client.stream("GET", self.url, headers={"Accept-Encoding": "identity"}) as reply,
            ):
                if reply.is_error:
                    raise tiltyard.InfrastructureError(f"{self.url} answered {reply.status_code}")
                with (folder / self.file).open("wb") as file:
                    async for chunk in reply.aiter_raw():
                        file.write(chunk)
        except httpx.HTTPError as error:
            raise tiltyard.InfrastructureError(f"{self.url}: {error!r}") from error


class Source(BaseModel, frozen=True, extra="forbid"):
    debian: Debian | None = None
    upstream: Upstream | None = None

    @property
    def archives(self) -> list[Debian | Upstream]:
        return [archive for archive in (self.debian, self.upstream) if archive]


def pinned(name: str) -> Source:
    return Source.model_validate(tomllib.loads(PINS.read_text())[name])


async def fetch(name: str, folder: Path | None, report: cache.Report) -> Path:
    """The cached archive of a source: Debian's or upstream's, under that one's file name."""
    archives = pinned(name).archives
    home = cache.root() / "sources" / name
    async with cache.locked(home):
        for archive in archives:
            path = home / archive.file
            if path.is_file() and await _checksum(path) == archive.sha256:
                return path
        # What is left here is damaged, half downloaded or no longer pinned.
        shutil.rmtree(home, ignore_errors=True)
        draft = home / "draft"
        draft.mkdir(parents=True)
        try:
            found = await _copy(archives, folder, draft, report) if folder else None
            found = found or await _download(name, archives, draft, report)
            return found.rename(home / found.name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


async def _copy(
    archives: list[Debian | Upstream], folder: Path, draft: Path, report: cache.Report
) -> Path | None:
    if not folder.is_dir():
        raise tiltyard.UsageError(f"{folder} is not a folder")
    for archive in archives:
        if (given := folder / archive.file).is_file():
            report(f"Copying {given}")
            copy = await asyncio.to_thread(shutil.copyfile, given, draft / archive.file)
            if fault := await _fault(copy, archive.sha256):
                raise tiltyard.UsageError(f"In {folder}, {fault}. Replace or remove that file.")
            return copy
    return None


async def _download(
    name: str, archives: list[Debian | Upstream], draft: Path, report: cache.Report
) -> Path:
    faults = []
    for archive in archives:
        route = "Debian's packages" if isinstance(archive, Debian) else "upstream"
        report(f"Downloading {archive.file} from {route}")
        try:
            await archive.download(draft)
            fault = await _fault(draft / archive.file, archive.sha256)
        except tiltyard.InfrastructureError as error:
            fault = str(error)
        if not fault:
            return draft / archive.file
        faults.append(f"From {route}: {fault}.")
    files = " or ".join(archive.file for archive in archives)
    raise tiltyard.InfrastructureError(
        f"Could not get the source of {name}. {' '.join(faults)} "
        f"Put {files} in a folder and run: tiltyard prepare c-compiler --from FOLDER"
    )


async def _fault(path: Path, sha256: str) -> str | None:
    if not path.is_file():
        return f"{path.name} did not arrive"
    found = await _checksum(path)
    return None if found == sha256 else f"{path.name} has the checksum {found}, not {sha256}"


async def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return (await asyncio.to_thread(hashlib.file_digest, file, "sha256")).hexdigest()
