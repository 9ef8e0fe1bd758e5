"""Grades submissions as a user does: through `tiltyard serve` and `tiltyard test`."""

import contextlib
import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tiltyard
from tiltyard.projects.report import Report

TILTYARD = [sys.executable, "-m", "tiltyard"]


@contextlib.contextmanager
def serve(environment: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([*TILTYARD, "serve", environment, "--port", str(port)])
    try:
        while not _listens(port):
            assert server.poll() is None, "the server stopped"
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


async def through_server(url: str, submission: Path, path: str = "") -> Report:
    async with await tiltyard.connect(url) as client:
        return await client.report(path, submission=tiltyard.Documents(submission))


def through_command(environment: str, submission: Path, path: str = "") -> dict[str, Any]:
    command = [*TILTYARD, "test", environment, *filter(None, [path]), "--submission", submission]
    done = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def with_compiler(folder: Path, script: str) -> Path:
    """A submission whose ./cc is `script`."""
    (folder / "build.sh").write_text("cp compiler cc && chmod +x cc")
    (folder / "compiler").write_text(script)
    return folder
