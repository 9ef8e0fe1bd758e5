"""`tiltyard serve`"""

import contextlib
import os
import socket
from typing import Annotated

from typer import Option

from tiltyard.cli.options import (
    Backend,
    Data,
    Env,
    Json,
    Judge,
    JudgeUrl,
    Layers,
    judge_settings,
    recipe_of,
)
from tiltyard.cli.output import command_output
from tiltyard.core.errors import UsageError


def serve(
    env: Env,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[str | None, Option(help="By default $TILTYARD_TOKEN.")] = None,
    max_upload_mb: Annotated[int, Option(min=1, help="The largest request.")] = 100,
    max_open: Annotated[int, Option(min=1, help="Sessions and episodes at once.")] = 256,
    idle_seconds: Annotated[float, Option(help="The longest that one may sit unused.")] = 3600,
    layers: Layers = None,
    data: Data = None,
    judge: Judge = None,
    judge_base_url: JudgeUrl = None,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Serve an environment's sessions and episodes over HTTP."""
    import uvicorn

    from tiltyard.server.app import create_app
    from tiltyard.server.settings import ServerSettings
    from tiltyard.server.wire import TOKEN_VARIABLE

    with command_output(as_json) as output:
        token = token or os.environ.get(TOKEN_VARIABLE) or None
        require_token(host, token)
        limits = {
            "max_upload_mb": max_upload_mb,
            "max_open": max_open,
            "idle_seconds": idle_seconds,
        }
        settings = ServerSettings.parse({"token": token, **limits}, "Wrong flag")
        recipe = recipe_of(env, judge_settings(judge, judge_base_url), data, layers)
        app = create_app(recipe.factory(lenient=True), settings)
        with listen(host, port) as listener:
            url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
            output.document({"url": url})
            output.text(f"Serving {env} at {url}. The API is described at {url}/docs.")
            config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3)
            with contextlib.suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])


def require_token(host: str, token: str | None) -> None:
    from tiltyard.server.wire import TOKEN_VARIABLE, is_loopback

    if token is None and not is_loopback(host):
        raise UsageError(
            f"Anyone who reaches {host} could run code here. Set a token with "
            f"{TOKEN_VARIABLE} or --token, or leave out --host to serve on loopback."
        )


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise UsageError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
