"""Turns away, before its body is read, a request that may not come in."""

import asyncio
import hmac
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tiltyard.server.settings import ServerSettings
from tiltyard.server.wire import TOKEN_VARIABLE, is_loopback

_OPEN_PATHS = ("/docs", "/openapi.json")
_STALL_SECONDS = 60


class Gate:
    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app, self._settings = app, settings
        self._too_large = f"The request is over this server's limit of {settings.max_upload_mb} MB."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            status, why = refusal
            return await JSONResponse({"error": why}, status)(scope, receive, send)
        room = self._settings.max_upload_bytes
        patience = min(_STALL_SECONDS, self._settings.idle_seconds)
        is_arriving = scope["type"] == "http"

        async def receive_within_limit() -> Message:
            nonlocal room, is_arriving
            try:
                async with asyncio.timeout(patience if is_arriving else None):
                    message = await receive()
            except TimeoutError:
                why = f"Nothing more of the request came for {patience:g} s."
                raise HTTPException(408, why, {"Connection": "close"}) from None
            room -= len(message.get("body", b""))
            is_arriving = message.get("more_body", False)
            if room < 0:
                raise HTTPException(413, self._too_large)
            return message

        return await self._app(scope, receive_within_limit, send)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, token = Headers(scope=scope), self._settings.token
        if token is None:
            # A web page can reach loopback too, by a form or by rebinding its own name.
            host = headers.get("host", "localhost")
            origin = headers.get("origin", f"http://{host}")
            if not _names_loopback(host) or origin != f"http://{host}":
                return 403, "Without a token, this server answers only requests for loopback."
        elif scope["path"] not in _OPEN_PATHS:
            sent = headers.get("authorization", "").encode("latin-1")
            if not hmac.compare_digest(sent, f"Bearer {token}".encode()):
                return 401, f"This server needs its token. Pass token=, or set {TOKEN_VARIABLE}."
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > self._settings.max_upload_bytes:
            return 413, self._too_large
        return None


def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
