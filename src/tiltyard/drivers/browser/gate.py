"""The browser's only way out: a SOCKS5 proxy that connects to the task's sites and no others.

Playwright's own interception sees neither redirects nor workers. A proxy sees every connection.
"""

import asyncio
import contextlib
import ipaddress
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

CONNECT_SECONDS = 30
_PORTS = {"http": 80, "https": 443}
_GRANTED, _FORBIDDEN, _UNREACHABLE = 0, 2, 4
_IPV4, _NAME, _IPV6 = 1, 3, 4


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def address_of(url: str) -> Address | None:
    """Where an http or https URL leads. Any other text leads nowhere."""
    if not url.lower().startswith(("http://", "https://")) or not url.isprintable():
        return None
    try:
        parts = urlsplit(url.replace("\\", "/"))  # as a browser reads it
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        return None
    return Address(host, _PORTS[parts.scheme] if port is None else port) if host else None


class Gate:
    """`outage` says why an allowed site could not be reached, once that has happened."""

    def __init__(self, urls: Iterable[str]) -> None:
        self.allowed = frozenset(filter(None, map(address_of, urls)))
        self.outage: str | None = None
        self._server: asyncio.Server | None = None
        self._connections: set[asyncio.Task[None]] = set()

    def allows(self, url: str) -> bool:
        return address_of(url) in self.allowed

    async def open(self) -> int:
        """Listen on a free port of the loopback, and give the port."""
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        return int(self._server.sockets[0].getsockname()[1])

    async def close(self) -> None:
        if self._server:
            self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(connection)
        connection.add_done_callback(self._connections.discard)
        connection.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(OSError, EOFError):
            address = await _asked_for(reader, writer)
            if address is None or address not in self.allowed:
                writer.write(_reply(_FORBIDDEN))
                return
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    from_site, to_site = await asyncio.open_connection(*address)
            except OSError as error:
                self.outage = f"{address} cannot be reached: {str(error) or 'it does not answer'}"
                writer.write(_reply(_UNREACHABLE))
                return
            with contextlib.closing(to_site):
                writer.write(_reply(_GRANTED))
                await asyncio.gather(_copy(reader, to_site), _copy(from_site, writer))


async def _asked_for(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Address | None:
    version, methods = await reader.readexactly(2)
    if version != 5:
        return None
    await reader.readexactly(methods)
    writer.write(b"\x05\x00")
    _, command, _, kind = await reader.readexactly(4)
    if kind == _NAME:
        [length] = await reader.readexactly(1)
        host = (await reader.readexactly(length)).decode("latin-1").lower().strip("[]")
    elif kind in (_IPV4, _IPV6):
        host = str(ipaddress.ip_address(await reader.readexactly(4 if kind == _IPV4 else 16)))
    else:
        return None
    port = int.from_bytes(await reader.readexactly(2))
    return Address(host, port) if command == 1 else None


def _reply(code: int) -> bytes:
    return bytes([5, code, 0, _IPV4, 0, 0, 0, 0, 0, 0])


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
