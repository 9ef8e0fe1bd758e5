"""The background process that keeps an episode open between `play start` and `play finish`."""

import asyncio
import contextlib
import json
import os
import socket
import sys

from tiltyard.cli.play_client import IDLE_SECONDS, address
from tiltyard.cli.play_reply import Reply
from tiltyard.cli.player import Player, Seat, take_seat
from tiltyard.core.errors import TiltyardError, UsageError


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
                listener.bind(str(address(player.id)))
                stack.callback(address(player.id).unlink, missing_ok=True)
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
