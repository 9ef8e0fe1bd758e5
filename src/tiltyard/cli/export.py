"""`tiltyard export`"""

import typer

from tiltyard.cli import export_harbor, export_trajectories

export = typer.Typer(
    name="export",
    help="Write environments and trajectories in other tools' formats.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for command in (export_harbor.harbor, export_trajectories.atif, export_trajectories.chat):
    export.command()(command)
