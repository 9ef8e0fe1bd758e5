"""The arguments that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tiltyard.jobs.settings import JobSettings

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


def judge_settings(name: str | None, base_url: str | None) -> "JobSettings":
    from tiltyard.jobs.settings import JobSettings

    judge = {key: value for key, value in (("name", name), ("base_url", base_url)) if value}
    return JobSettings.parse({"judge": judge or None}, "Wrong flag")
