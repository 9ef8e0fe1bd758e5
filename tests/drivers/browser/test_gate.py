import asyncio
import contextlib

import pytest

from tiltyard.drivers.browser.gate import Gate, address_of


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("http://Shop.test/a?b", "shop.test:80"),
        ("HTTPS://shop.test", "shop.test:443"),
        ("http://[::1]:8000/", "[::1]:8000"),
        ("http://shop.test:80@other.test/", "other.test:80"),
        ("http://other.test\\@shop.test/", "other.test:80"),
        ("http://shop.test:port/", None),
        ("http://shop.\ttest/", None),
        ("http:///", None),
        ("view-source:http://shop.test", None),
        ("javascript://shop.test/%0A1", None),
        ("file://shop.test/a", None),
    ],
)
def test_a_url_leads_where_a_browser_would_go(url, address):
    assert str(address_of(url)) == str(address)


@pytest.fixture
async def sites():
    def greet(reader, writer):
        writer.write(b"hello")
        writer.close()

    servers = [await asyncio.start_server(greet, "127.0.0.1", 0) for _ in range(2)]
    yield {server.sockets[0].getsockname()[1]: server for server in servers}
    for server in servers:
        server.close()


async def through(gate, port):
    """The gate's code, and what came after it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", await gate.open())
    with contextlib.closing(writer):
        writer.write(b"\5\1\0" + b"\5\1\0\3\x09127.0.0.1" + port.to_bytes(2))
        reply = await reader.read()
    await gate.close()
    return reply[3], reply[12:]


async def test_only_an_allowed_port_is_reached(sites):
    allowed, other = sites
    urls = [f"http://127.0.0.1:{allowed}"]
    assert await through(Gate(urls), allowed) == (0, b"hello")
    assert await through(gate := Gate(urls), other) == (2, b"")
    assert gate.outage is None


async def test_an_allowed_site_that_is_down_is_an_outage(sites):
    port, server = next(iter(sites.items()))
    server.close()
    assert await through(gate := Gate([f"http://127.0.0.1:{port}"]), port) == (4, b"")
    assert f"{port} cannot be reached" in gate.outage
