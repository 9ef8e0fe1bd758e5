"""The entry point. Commands import what they need when they run, so that `--help` is quick."""

from typing import Annotated

import typer

from tiltyard.cli import (
    audit,
    check,
    compare,
    doctor,
    export,
    gate,
    listing,
    mcp,
    new,
    play,
    prepare,
    report,
    rig,
    run,
    serve,
    skills,
    test,
    train,
    view,
)

app = typer.Typer(
    name="tiltyard",
    help="Verified, long-horizon environments for training and evaluating LLM agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("list")(listing.list_environments)
for command in (
    run.run,
    test.test,
    check.check,
    audit.audit,
    rig.rig,
    train.train,
    gate.gate,
    compare.compare,
    report.report,
    view.view,
    serve.serve,
    play.play,
    mcp.mcp,
    prepare.prepare,
    doctor.doctor,
    new.new,
):
    app.command()(command)
app.add_typer(skills.skills)
app.add_typer(export.export)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("tiltyard"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    app(prog_name="tiltyard")
