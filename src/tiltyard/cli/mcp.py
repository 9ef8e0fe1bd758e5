"""`tiltyard mcp`"""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tiltyard.cli.options import (
    DEFAULT_STORE,
    Backend,
    Briefing,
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


def mcp(
    env: Env,
    seed: Annotated[int, Option(min=0, help="Which task.")] = 0,
    out: Annotated[Path, Option(help="The store that keeps the episode.")] = DEFAULT_STORE,
    player: Annotated[str, Option(help="Who is playing, for the record.")] = "mcp",
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Serve HTTP, not stdio. 0 takes any free port.")
    ] = None,
    host: Annotated[str | None, Option(help="By default loopback. Others need a token.")] = None,
    token: Annotated[str | None, Option(help="By default $TILTYARD_TOKEN.")] = None,
    layers: Layers = None,
    data: Data = None,
    briefing: Briefing = None,
    judge: Judge = None,
    judge_base_url: JudgeUrl = None,
    max_steps: Annotated[int, Option(help="Tool calls.")] = 1000,
    max_seconds: Annotated[float | None, Option(help="From the client's first call.")] = None,
    idle_seconds: Annotated[float, Option(min=0.1, help="Silence that ends the episode.")] = 7200,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Serve one episode to an MCP agent, and store and grade it."""
    from tiltyard.cli.mcp_process import outlive_client, take_stdio

    is_stdio = port is None and not (host or token or as_json)
    lifeline = outlive_client() if is_stdio else None
    pipes = take_stdio() if is_stdio else None
    with command_output(as_json) as output:
        if port is None and not is_stdio:
            raise UsageError("--host, --token and --json are for HTTP. Add --port.")
        import asyncio

        from tiltyard.cli.mcp_host import Http, host_episode
        from tiltyard.cli.player import Seat
        from tiltyard.core.interaction import Task
        from tiltyard.runs.episode import Budget
        from tiltyard.server.wire import TOKEN_VARIABLE

        seat = Seat(
            recipe=recipe_of(env, judge_settings(judge, judge_base_url), data, layers),
            task=Task(seed=seed, briefing=briefing or "request"),
            out=out.expanduser(),
            player=player,
            budget=Budget.parse({"steps": max_steps, "seconds": max_seconds}, "Wrong flag"),
        )
        token = token or os.environ.get(TOKEN_VARIABLE) or None
        way = pipes or Http.at(host or "127.0.0.1", port or 0, token)
        episode = asyncio.run(host_episode(seat, way, idle_seconds, lifeline, output))
    raise typer.Exit(1 if episode.error else 0)
