"""Each route by which a pinned source arrives, against servers and repositories of our own."""

import asyncio
import functools
import hashlib
import http.server
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

import tiltyard
from tiltyard.catalog.c_compiler import apt, sources

CONTENT = b"the archive" * 1000
SHA256 = hashlib.sha256(CONTENT).hexdigest()
ORIG = "toy_1.0.orig.tar.gz"


@dataclass
class Site:
    folder: Path
    url: str
    requests: list[str]

    def add_repository(self, name: str, archive: bytes | None = CONTENT) -> str:
        """A flat apt repository that lists the pinned archive, and holds `archive`."""
        (self.folder / name).mkdir()
        (self.folder / name / "Sources").write_text(
            "Package: toy\nBinary: toy\nVersion: 1.0-1\nArchitecture: any\nDirectory: .\n"
            f"Checksums-Sha256:\n {SHA256} {len(CONTENT)} {ORIG}\n"
        )
        if archive:
            (self.folder / name / ORIG).write_bytes(archive)
        return f"deb-src [trusted=yes] {self.url}/{name} ./"


@pytest.fixture
def site(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Site]:
    """Pins `toy` to a loopback server, and `far` to that server's upstream route alone."""
    folder, requests = tmp_path / "site", []
    folder.mkdir()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_: object) -> None:
            requests.append(self.path)

    handler = functools.partial(Handler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        upstream = f'upstream = {{ url = "{url}/toy-1.0.tar.gz", sha256 = "{SHA256}" }}\n'
        debian = f'debian = {{ package = "toy", file = "{ORIG}", sha256 = "{SHA256}" }}\n'
        (tmp_path / "pins.toml").write_text(f"[toy]\n{debian}{upstream}[far]\n{upstream}")
        monkeypatch.setattr(sources, "PINS", tmp_path / "pins.toml")
        monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        use_repositories(monkeypatch)
        yield Site(folder, url, requests)
        server.shutdown()


def use_repositories(monkeypatch: pytest.MonkeyPatch, *lines: str) -> None:
    async def source_lines() -> list[str]:
        return list(lines)

    monkeypatch.setattr(apt, "source_lines", source_lines)


async def test_a_folder_comes_first(site: Site, tmp_path: Path) -> None:
    (tmp_path / ORIG).write_bytes(CONTENT)
    assert (await sources.fetch("toy", tmp_path, print)).read_bytes() == CONTENT
    assert site.requests == []


async def test_a_wrong_file_in_the_folder_is_named(site: Site, tmp_path: Path) -> None:
    (tmp_path / ORIG).write_bytes(b"something else")
    with pytest.raises(tiltyard.UsageError, match=f"{ORIG} has the checksum \\w+, not {SHA256}"):
        await sources.fetch("toy", tmp_path, print)
    with pytest.raises(tiltyard.UsageError, match="is not a folder"):
        await sources.fetch("toy", tmp_path / "nowhere", print)


async def test_apt_goes_on_to_the_repository_that_has_the_archive(
    site: Site, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    use_repositories(monkeypatch, site.add_repository("lists", None), site.add_repository("holds"))
    archive = await sources.fetch("toy", tmp_path, print)
    assert archive.read_bytes() == CONTENT
    assert list(archive.parent.iterdir()) == [archive]
    assert [path.split("/")[1] for path in site.requests if ORIG in path] == ["lists", "holds"]


async def test_upstream_comes_last_and_is_asked_once(site: Site) -> None:
    (site.folder / "toy-1.0.tar.gz").write_bytes(CONTENT)
    for _ in range(2):
        assert (await sources.fetch("toy", None, print)).read_bytes() == CONTENT
    assert site.requests == ["/toy-1.0.tar.gz"]


async def test_a_damaged_archive_is_fetched_again(site: Site) -> None:
    (site.folder / "toy-1.0.tar.gz").write_bytes(CONTENT)
    (await sources.fetch("far", None, print)).write_bytes(CONTENT[:100])
    assert (await sources.fetch("far", None, print)).read_bytes() == CONTENT


@pytest.mark.parametrize(("served", "why"), [(None, "answered 404"), (b"x", "has the checksum")])
async def test_when_every_route_fails_each_says_why(
    site: Site, tmp_path: Path, served: bytes | None, why: str
) -> None:
    if served:
        (site.folder / "toy-1.0.tar.gz").write_bytes(served)
    with pytest.raises(tiltyard.InfrastructureError) as raised:
        await sources.fetch("toy", None, print)
    for part in ("no repository has the pinned version", why, f"Put {ORIG} or", "--from FOLDER"):
        assert part in str(raised.value)
    assert not list((tmp_path / "cache").rglob("*.gz"))


async def test_two_processes_share_one_download(site: Site) -> None:
    (site.folder / "toy-1.0.tar.gz").write_bytes(CONTENT)
    script = (
        "import asyncio, pathlib, sys; from tiltyard.catalog.c_compiler import sources;"
        "sources.PINS = pathlib.Path(sys.argv[1]);"
        "print(len(asyncio.run(sources.fetch('far', None, len)).read_bytes()))"
    )
    command = [sys.executable, "-c", script, os.fspath(sources.PINS)]
    runs = (asyncio.to_thread(subprocess.check_output, command) for _ in range(2))
    assert list(map(int, await asyncio.gather(*runs))) == [len(CONTENT)] * 2
    assert site.requests == ["/toy-1.0.tar.gz"]
