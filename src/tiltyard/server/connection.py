"""HTTP to a Tiltyard server, with its errors turned back into exceptions."""

import functools
import os
import ssl
from typing import Any

import httpx

from tiltyard.core.errors import InfrastructureError, TiltyardError, UsageError
from tiltyard.server.wire import STATUSES, TOKEN_VARIABLE, is_loopback

_CONNECT_SECONDS = 30
_KINDS = {status: kind for kind, status in STATUSES.items()} | {408: InfrastructureError}


class Connection:
    """By default a reply may take any time, since a whole suite can run for hours."""

    def __init__(
        self, url: str, token: str | None = None, timeout_seconds: float | None = None
    ) -> None:
        self.url = url
        self._http = httpx.AsyncClient(**_options(url, token, timeout_seconds))

    async def request(self, method: str, path: str, **content: Any) -> httpx.Response:
        try:
            return _checked(await self._http.request(method, path, **content))
        except httpx.TransportError as error:
            raise _unreachable(self.url, error) from error

    async def close(self) -> None:
        await self._http.aclose()


def get_now(url: str, path: str) -> httpx.Response:
    """One blocking request."""
    try:
        with httpx.Client(**_options(url, None, _CONNECT_SECONDS)) as http:
            return _checked(http.get(path))
    except httpx.TransportError as error:
        raise _unreachable(url, error) from error


def _options(url: str, token: str | None, timeout_seconds: float | None) -> dict[str, Any]:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise UsageError(f"{url!r} is not a URL: {error}") from None
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise UsageError(f"{url!r} is not a URL such as http://127.0.0.1:8000.")
    token = token or os.environ.get(TOKEN_VARIABLE)
    return {
        "base_url": parsed,
        "headers": {"Authorization": f"Bearer {token}"} if token else {},
        "timeout": httpx.Timeout(timeout_seconds, connect=_CONNECT_SECONDS),
        # Shorter than the server's, so that no request is sent as the server hangs up.
        "limits": httpx.Limits(keepalive_expiry=2),
        "trust_env": not is_loopback(parsed.host),
        "verify": _certificates(),
    }


@functools.cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    try:
        message = response.json()["error"]
    except (ValueError, KeyError, TypeError):
        message = f"{response.url} answered {response.status_code}: {response.text[:200]}"
    fallback: type[TiltyardError] = UsageError if response.is_client_error else InfrastructureError
    raise _KINDS.get(response.status_code, fallback)(message)


def _unreachable(url: str, error: Exception) -> InfrastructureError:
    return InfrastructureError(f"No answer from {url}: {str(error) or type(error).__name__}.")
