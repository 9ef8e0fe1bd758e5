"""A session over HTTP, beside Envoi. One client makes the same three requests of both."""

import asyncio
import contextlib
import os
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import httpx

import tiltyard
from benchmarks.speed import peers
from benchmarks.speed.playing import PROJECT
from benchmarks.speed.table import Line, faster
from benchmarks.speed.timing import medians, require
from tests.processes import serving
from tiltyard.projects.archive import pack

_SUBMISSION = pack([tiltyard.File(path=b"answer", data=b"done\n")])


async def session() -> AsyncIterator[Line]:
    programs, version = peers.installed("envoi-ai")
    async with httpx.AsyncClient(timeout=60, trust_env=False) as http:
        with serving(PROJECT) as url:
            (ours,) = await medians(200, lambda: _open_test_close(http, url, []))
        async with _envoi(programs, http) as url:
            ids: list[str] = []
            (theirs,) = await medians(7, lambda: _open_test_close(http, url, ids))
    for id in ids:  # Envoi logs each session there, whatever TMPDIR says.
        for log in Path("/tmp").glob(f"envoi_worker_{id[:8]}_*.jsonl"):
            log.unlink()
    yield faster("Open, test and close a session over HTTP", ours, f"Envoi {version}", theirs, 30)


async def _open_test_close(http: httpx.AsyncClient, url: str, ids: list[str]) -> None:
    opened = await http.post(f"{url}/session", files={"file": ("a.tar.gz", _SUBMISSION)})
    ids.append(opened.raise_for_status().json()["session_id"])
    address = f"{url}/session/{ids[-1]}"
    tested = await http.post(f"{address}/test/answered")
    (await http.delete(address)).raise_for_status()
    require(tested.json() == {"passed": True}, tested.text)


@contextlib.asynccontextmanager
async def _envoi(programs: Path, http: httpx.AsyncClient) -> AsyncIterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    argv = [programs / "envoi-runtime", f"--file={PROJECT}", "--host=127.0.0.1", f"--port={port}"]
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w+") as log:
        env = {**os.environ, "TMPDIR": folder}
        with subprocess.Popen(argv, stdout=log, stderr=log, env=env) as server:
            try:
                async with asyncio.timeout(120):
                    while not await _answers(http, url):
                        if server.poll() is not None:
                            raise peers.PeerError(Path(log.name).read_text())
                        await asyncio.sleep(0.1)
                yield url
            finally:
                server.terminate()


async def _answers(http: httpx.AsyncClient, url: str) -> bool:
    try:
        return (await http.get(f"{url}/schema")).is_success
    except httpx.ConnectError:
        return False
