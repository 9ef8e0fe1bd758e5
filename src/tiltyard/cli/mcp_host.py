"""Holds the episode of `tiltyard mcp` from its reset to its grade."""

import asyncio
import contextlib
import socket
from typing import NamedTuple, Self

from tiltyard.cli.episodes import headline
from tiltyard.cli.mcp_process import STOPS, Pipes
from tiltyard.cli.output import Output, note
from tiltyard.cli.player import Seat, open_episode
from tiltyard.cli.serve import listen, require_token
from tiltyard.interop.mcp.episode import EpisodeSeat, episode_server
from tiltyard.interop.mcp.transports import serve_http, serve_stdio
from tiltyard.runs.episode import Episode

_LINGER_SECONDS = 5  # for the last reply, and the client's farewell


class Http(NamedTuple):
    listener: socket.socket
    url: str
    token: str | None

    @classmethod
    def at(cls, host: str, port: int, token: str | None) -> Self:
        require_token(host, token)
        listener = listen(host, port)
        name = f"[{host}]" if ":" in host else host
        return cls(listener, f"http://{name}:{listener.getsockname()[1]}/mcp", token)


async def host_episode(
    seat: Seat, way: Pipes | Http, idle_seconds: float, lifeline: int | None, output: Output
) -> Episode:
    stopped = asyncio.create_task(_stop_event(lifeline).wait())
    async with open_episode(seat) as driven:
        await driven.begin()
        episode, store = driven.rollout.episode, seat.out.absolute()
        taken = EpisodeSeat(driven)
        server = episode_server(taken, episode.environment.name)
        if isinstance(way, Http):
            serving = asyncio.create_task(serve_http(server, way.listener, way.token))
            output.document({"url": way.url, "id": episode.id, "store": str(store)})
            output.text(f"Serving episode {episode.id} at {way.url}.")
        else:
            serving = asyncio.create_task(serve_stdio(server, *way))
            _tell(f"Serving episode {episode.id} by MCP on standard input and output.")
        over = asyncio.create_task(taken.until_over(idle_seconds))
        await asyncio.wait([serving, stopped, over], return_when=asyncio.FIRST_COMPLETED)
        if serving.done() and (crash := serving.exception()):  # ours, unlike a client's leaving
            driven.rollout.fail(crash)
        episode = await taken.finish()
    _tell(f"{headline(episode)}\nIt is stored in {store}.")
    # A client on stdio would start a server that left again, and so begin another episode.
    patience = _LINGER_SECONDS if isinstance(way, Http) else None
    await asyncio.wait([serving, stopped], timeout=patience, return_when=asyncio.FIRST_COMPLETED)
    serving.cancel()
    await asyncio.wait([serving])
    return episode


def _stop_event(lifeline: int | None) -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in STOPS:
        loop.add_signal_handler(number, stop.set)

    def orphaned(descriptor: int) -> None:
        loop.remove_reader(descriptor)
        stop.set()

    if lifeline is not None:
        loop.add_reader(lifeline, orphaned, lifeline)
    return stop


def _tell(text: str) -> None:
    with contextlib.suppress(OSError):  # The client may have taken its log away.
        note(text)
