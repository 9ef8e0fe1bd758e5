"""`tiltyard prepare`"""

from pathlib import Path
from typing import Annotated

import typer

from tiltyard.cli.options import Backend, Data, Env, Json
from tiltyard.cli.output import command_output, note


def prepare(
    env: Env,
    source: Annotated[
        Path | None,
        typer.Option("--from", exists=True, file_okay=False, help="A folder of the downloads."),
    ] = None,
    data: Data = None,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Download, check and cache what an environment needs."""
    import asyncio

    from tiltyard.core.environment import Preparable
    from tiltyard.lookup import make
    from tiltyard.sandbox.folders import cache_folder

    with command_output(as_json) as output:
        environment = make(env, data=data)
        name = environment.spec.name
        if isinstance(environment, Preparable):
            asyncio.run(environment.prepare(source and source.resolve(), note))
        output.document({"name": name, "cache": str(cache_folder())})
        output.text(f"{name} is ready.")
