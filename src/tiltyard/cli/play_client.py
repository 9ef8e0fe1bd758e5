"""Reaches the process that holds an episode. Every `play act` loads this, so it is kept light."""

import json
import os
import re
import socket
import stat
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tiltyard.cli.play_reply import Reply
from tiltyard.core.errors import InfrastructureError, NotFoundError, UsageError

if TYPE_CHECKING:
    from tiltyard.cli.player import Seat

IDLE_SECONDS = 2 * 3600


def start(seat: "Seat") -> Reply:
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            subprocess.Popen(
                [sys.executable, "-P", "-m", "tiltyard.cli.play_host", seat.model_dump_json()],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        return _receive(ours)


def ask(id: str, request: dict[str, str]) -> Reply:
    """An empty request finishes the episode."""
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(str(address(id)))
        except (FileNotFoundError, ConnectionRefusedError):
            address(id).unlink(missing_ok=True)
            raise _not_open(id) from None
        connection.sendall(json.dumps(request).encode())
        connection.shutdown(socket.SHUT_WR)
        return _receive(connection)


def _receive(connection: socket.socket) -> Reply:
    with connection.makefile("rb") as stream:
        line = stream.readline()
    if not line:
        raise InfrastructureError("The process that held the episode has died.")
    reply: Reply = json.loads(line)
    if "refused" in reply:
        raise (UsageError if reply["wrong_call"] else InfrastructureError)(reply["refused"])
    return reply


def address(id: str) -> Path:
    if not re.fullmatch(r"[\w-]{1,60}", id):
        raise _not_open(id)
    # Not under TMPDIR, since a socket's path must be short.
    folder = Path(f"/tmp/tiltyard-play-{os.geteuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.geteuid() or status.st_mode != stat.S_IFDIR | 0o700:
        raise InfrastructureError(f"{folder} is not this user's private folder. Remove it.")
    return folder / id


def _not_open(id: str) -> NotFoundError:
    return NotFoundError(
        f"No episode {id!r} is being played. One that was finished, or left for "
        f"{IDLE_SECONDS // 3600} hours, is in its store."
    )
