"""`tiltyard new`"""

import shlex
import shutil
from pathlib import Path
from typing import Annotated

import typer

from tiltyard.cli.options import Json
from tiltyard.cli.output import command_output
from tiltyard.core.errors import UsageError

_TEMPLATE = Path(__file__).with_name("template")


def new(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder. It names the project.")],
    as_json: Json = False,
) -> None:
    """Write a small, working project to start from."""
    with command_output(as_json) as output:
        try:
            if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
                raise UsageError(f"{folder} exists and is not an empty folder. Choose another.")
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(_TEMPLATE, folder, ignore=ignore, dirs_exist_ok=True)
        except OSError as error:
            raise UsageError(f"Cannot write {folder}: {error}") from None
        output.document({"path": str(folder)})
        path = shlex.quote(str(folder))
        output.text(
            f"Wrote {folder}. Its tests are in environment.py. Try:\n"
            f"  tiltyard run {path} --agent reference\n"
            f"  tiltyard test {path} --submission {path}/reference\n"
            f"  tiltyard play {path}"
        )
