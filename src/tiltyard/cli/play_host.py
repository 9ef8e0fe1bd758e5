"""The background process that keeps an episode open between `play start` and `play finish`."""

import asyncio
import contextlib
import json
import os
import re
import socket
import stat
import subprocess
import sys
from pathlib import Path

from tiltyard.cli.player import Player, Reply, Seat, take_seat
from tiltyard.core.errors import InfrastructureError, NotFoundError, TiltyardError, UsageError

IDLE_SECONDS = 2 * 3600


def start(seat: Seat) -> Reply:
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, seat.model_dump_json()],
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
            connection.connect(str(_address(id)))
        except (FileNotFoundError, ConnectionRefusedError):
            _address(id).unlink(missing_ok=True)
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


def _address(id: str) -> Path:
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


def _encode(reply: Reply | Exception) -> bytes:
    if isinstance(reply, Exception):
        message = str(reply) if isinstance(reply, TiltyardError) else repr(reply)
        reply = {"refused": message, "wrong_call": isinstance(reply, UsageError)}
    return json.dumps(reply).encode() + b"\n"


async def _hold(seat: Seat) -> None:
    async with contextlib.AsyncExitStack() as stack:
        with socket.socket(fileno=os.dup(0)) as starter, open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
            try:
                player = await stack.enter_async_context(take_seat(seat))
                first = await player.begin()
                listener = stack.enter_context(socket.socket(socket.AF_UNIX))
                listener.bind(str(_address(player.id)))
                stack.callback(_address(player.id).unlink, missing_ok=True)
                listener.listen()
            except Exception as error:
                return starter.sendall(_encode(error))
            starter.sendall(_encode(first))
        last, reply = await _serve(listener, player)
    if last:
        # Sent only now, so that nothing is left running when `play finish` returns.
        await _send(last, reply)
    return None


async def _serve(
    listener: socket.socket, player: Player
) -> tuple[asyncio.StreamWriter | None, bytes]:
    listener.setblocking(False)
    while True:
        try:
            async with asyncio.timeout(IDLE_SECONDS):
                connection, _ = await asyncio.get_running_loop().sock_accept(listener)
        except TimeoutError:
            return None, _encode(await player.finish())
        reader, writer = await asyncio.open_unix_connection(sock=connection)
        try:
            request = json.loads(await reader.read())
            if not request:
                return writer, _encode(await player.finish())
            reply = _encode(await player.act(**request))
        except Exception as error:
            reply = _encode(error)
        await _send(writer, reply)


async def _send(writer: asyncio.StreamWriter, reply: bytes) -> None:
    with contextlib.suppress(ConnectionError):
        writer.write(reply)
        writer.close()
        await writer.wait_closed()


if __name__ == "__main__":
    asyncio.run(_hold(Seat.model_validate_json(sys.argv[1])))
