"""The arguments that several commands share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tiltyard.jobs.settings import JobSettings
    from tiltyard.lookup import Recipe

DEFAULT_STORE = Path("runs")


def use_backend(name: str | None) -> str | None:
    """Make `name` the backend of every sandbox that this process and its children open."""
    if name:
        from tiltyard.core.errors import suggest
        from tiltyard.sandbox.backends import BACKENDS

        if name not in BACKENDS:
            raise typer.BadParameter(f"{name!r} is no sandbox. {suggest(name, BACKENDS)}")
        os.environ["TILTYARD_SANDBOX"] = name
    return name


Env = Annotated[
    str, typer.Argument(metavar="ENV", help="A name from `tiltyard list`, a path or a URL.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Backend = Annotated[
    str | None,
    typer.Option("--sandbox", callback=use_backend, help="bubblewrap, docker or podman."),
]
Briefing = Annotated[
    str | None, typer.Option(help="For a job: request (the default), or rules to be told them.")
]
Judge = Annotated[str | None, typer.Option(help="A model that answers a job's judged questions.")]
JudgeUrl = Annotated[str | None, typer.Option(help="A compatible server for the judge.")]
Layers = Annotated[
    list[Path] | None,
    typer.Option("--layer", help="A layer stack in YAML, or a rule in Python. Innermost first."),
]
Data = Annotated[Path | None, typer.Option(help="The tasks, for an environment that reads them.")]
Ray = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play the episodes on this Ray cluster: HOST:PORT."),
]
RateLimit = Annotated[
    float | None, typer.Option(help="The limit for the agent's model or, in an audit, the judge.")
]
TrainSplit = Annotated[str | None, typer.Option(help="A benchmark's split to train on.")]
HeldOutSplit = Annotated[str | None, typer.Option(help="A benchmark's split to hold out.")]


def recipe_of(
    env: str, settings: "JobSettings", data: Path | None, layers: Sequence[Path] | None
) -> "Recipe":
    from tiltyard.lookup import Recipe

    return Recipe(env=env, settings=settings, data=data, layer_files=tuple(layers or ()))


def judge_settings(
    name: str | None, base_url: str | None, requests_per_minute: float | None = None
) -> "JobSettings":
    from tiltyard.jobs.settings import JobSettings

    judge = {key: value for key, value in (("name", name), ("base_url", base_url)) if value}
    limit = {} if requests_per_minute is None else {"requests_per_minute": requests_per_minute}
    return JobSettings.parse({"judge": {**judge, **limit} or None}, "Wrong flag")
