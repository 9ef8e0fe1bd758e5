"""`tiltyard doctor`"""

from typing import Annotated

import typer

from tiltyard.cli.options import Backend, Data, Json
from tiltyard.cli.output import command_output


def doctor(
    env: Annotated[
        str | None, typer.Argument(metavar="[ENV]", help="An environment that must work.")
    ] = None,
    data: Data = None,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Say what works on this machine, and how to mend what does not."""
    import asyncio

    from tiltyard.cli.checks import check_all

    with command_output(as_json) as output:
        checks = asyncio.run(check_all(env, data))
        ok = all(check.ok or not check.required for check in checks)
        output.document({"ok": ok, "checks": [check._asdict() for check in checks]})
        output.table(
            ("check", "works", "detail"),
            ((c.name, "yes" if c.ok else "NO" if c.required else "no", c.detail) for c in checks),
        )
        output.text("\nTiltyard can run here." if ok else "\nMend what is marked NO.")
    raise typer.Exit(0 if ok else 1)
