"""`tiltyard check`"""

from typing import Annotated

import typer

from tiltyard.cli.audit import audit_settings, show_checks
from tiltyard.cli.options import Backend, Briefing, Data, Env, Json, Layers
from tiltyard.cli.output import command_output


def check(
    env: Env,
    seeds: Annotated[str, typer.Option(help="Such as 0-9 or 1,4,7.")] = "0-1",
    layers: Layers = None,
    data: Data = None,
    briefing: Briefing = None,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Check that an environment keeps the protocol."""
    import asyncio

    from tiltyard.audit.protocol import check_protocol
    from tiltyard.lookup import Recipe

    with command_output(as_json) as output:
        make = Recipe(env=env, data=data, layer_files=tuple(layers or ())).factory()
        report = asyncio.run(check_protocol(make, audit_settings(make().spec, seeds, briefing)))
        show_checks(output, report)
        output.text(f"{report.environment.name} {'keeps' if report.ok else 'breaks'} the protocol.")
    raise typer.Exit(0 if report.ok else 1)
