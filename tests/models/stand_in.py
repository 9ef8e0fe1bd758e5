"""A provider on loopback that follows a script, and refuses what the real one refuses."""

import asyncio
import contextlib
import functools
import json
import os
import socket
import tempfile
from collections.abc import AsyncIterator, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal
from unittest import mock

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.models.dialect_anthropic import Anthropic
from tests.models.dialect_google import ACCESS_TOKEN, PROJECT, Gemini, Vertex
from tests.models.dialect_openai import LlamaCpp, OpenAI, Vllm
from tests.models.wire import KEY, PNG, Dialect, Rejected, Request, Response, Say, Seen, require
from tiltyard.models.chat import ChatModel
from tiltyard.models.config import PROVIDERS, ModelConfig
from tiltyard.models.providers import open_model

DIALECTS: dict[str, Dialect] = {
    "openai": OpenAI(),
    "anthropic": Anthropic(),
    "gemini": Gemini(),
    "vertex_ai": Vertex(),
    "vllm": Vllm(),
    "llama.cpp": LlamaCpp(),
}

# "half" stops in mid-body, and "short" is a whole HTTP reply with only half of the content.
Mishap = Literal["drop", "hang", "half", "short"]
Step = Say | Response | Mishap | int


class StandIn:
    """An int in the script is an error with that status. A refused request uses up no step."""

    config: ModelConfig
    model: ChatModel

    def __init__(self, dialect: Dialect, script: Iterable[Step], window: int | None) -> None:
        self.dialect = dialect
        self.script = iter(script)
        self.window = window
        self.login = Response(200, {"access_token": ACCESS_TOKEN, "expires_in": 3600})
        self.requests: list[Request] = []
        self.seen: list[Seen] = []
        self.overflows = 0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(EOFError, ConnectionError):
            first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = {k.lower(): v for k, _, v in (line.partition(": ") for line in lines)}
            path, data = first.split()[1], await reader.readexactly(int(headers["content-length"]))
            if path == "/token":
                writer.write(_encode(self.login))
                return
            request = Request(path, headers, json.loads(data))
            self.requests.append(request)
            step = self._next(request, len(data))
            if isinstance(step, Response):
                writer.write(_encode(step))
            elif step == "hang":
                await reader.read()
            elif step != "drop":
                whole = self.dialect.reply(request, Say("Cut off. " * 200), 100)
                half = whole.data[: len(whole.data) * 3 // 4]
                short = Response(200, half.decode(), whole.headers)
                writer.write(_encode(short) if step == "short" else _encode(whole)[: len(half)])

    def _next(self, request: Request, size: int) -> Response | Mishap:
        try:
            seen = self.dialect.read(request)
            require(all(image.startswith(PNG) for image in seen.images), "Could not process image")
        except Rejected as error:
            return self.dialect.error(error.status, str(error))
        # Denser than the client's own estimate, as code and numbers are.
        seen.tokens = size // 3
        if self.window and seen.tokens > self.window:
            self.overflows += 1
            return self.dialect.overflow(seen.tokens, self.window)
        self.seen.append(seen)
        step = next(self.script, self.dialect.error(400, "The script has run out."))
        if isinstance(step, int):
            return self.dialect.error(step, "Scripted fault")
        return self.dialect.reply(request, step, seen.tokens) if isinstance(step, Say) else step


@contextlib.asynccontextmanager
async def stand_in(
    provider: str,
    script: Iterable[Step] = (),
    *,
    window: int | None = None,
    env: dict[str, str] | None = None,
    **options: Any,
) -> AsyncIterator[StandIn]:
    served = StandIn(DIALECTS[provider], script, window)
    async with await asyncio.start_server(served.serve, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        with offline() as home:
            os.environ.update(OPENAI_API_KEY=KEY, ANTHROPIC_API_KEY=KEY, GEMINI_API_KEY=KEY)
            if provider == "vertex_ai":
                os.environ["GOOGLE_APPLICATION_CREDENTIALS"] = _service_account(home, url)
            os.environ.update(env or {})
            prefix = f"{provider}/" if provider in PROVIDERS else ""
            defaults = {
                "name": prefix + served.dialect.model,
                "base_url": url if provider in ("gemini", "vertex_ai") else f"{url}/v1",
                "backoff_seconds": 0.001,
            }
            served.config = ModelConfig(**defaults | options)
            served.model = open_model(served.config)
            try:
                yield served
            finally:
                await served.model.close()


@contextlib.contextmanager
def offline() -> Iterator[Path]:
    """An empty home and no variables. Any address but loopback is stopped, and fails the test."""
    connect, look_up, strays = socket.socket.connect, socket.getaddrinfo, []

    def check(host: object) -> None:
        if host not in ("127.0.0.1", b"127.0.0.1"):
            strays.append(host)
            raise OSError(f"{host!r} is not loopback")

    def checked_connect(self: socket.socket, address: Any) -> None:
        check(address[0])
        connect(self, address)

    def checked_look_up(host: Any, *args: Any, **kwargs: Any) -> Any:
        check(host)
        return look_up(host, *args, **kwargs)

    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, {"HOME": home}, clear=True),
        mock.patch.object(socket.socket, "connect", checked_connect),
        mock.patch.object(socket, "getaddrinfo", checked_look_up),
    ):
        yield Path(home)
    assert not strays


def _service_account(folder: Path, url: str) -> str:
    account = {
        "type": "service_account",
        "project_id": PROJECT,
        "client_email": "agent@example.invalid",
        "private_key": _private_key(),
        "token_uri": f"{url}/token",
    }
    (folder / "account.json").write_text(json.dumps(account))
    return str(folder / "account.json")


@functools.cache
def _private_key() -> str:
    key = rsa.generate_private_key(public_exponent=65537, key_size=1024)
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ).decode()


def _encode(response: Response) -> bytes:
    headers = {"content-type": "application/json", "connection": "close", **response.headers}
    headers["content-length"] = str(len(response.data))
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {response.status} Scripted\r\n{head}\r\n".encode() + response.data
