"""What a command prints: its result on standard output, all else on standard error."""

import contextlib
import gc
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TextIO

import typer

from tiltyard.core.errors import InfrastructureError, TiltyardError, UsageError

if TYPE_CHECKING:
    from rich.progress import Progress

_SPOOLED_BYTES = 2**20
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """What an agent wrote must not steer the terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text.replace("\r\n", "\n"))


def note(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


def _pieces(value: object) -> Iterator[str]:
    if isinstance(value, Iterator):
        yield "["
        yield from (f"{', ' if count else ''}{json.dumps(x)}" for count, x in enumerate(value))
        yield "]"
    elif isinstance(value, dict) and any(isinstance(item, Iterator) for item in value.values()):
        for count, (key, item) in enumerate(value.items()):
            yield f"{', ' if count else '{'}{json.dumps(key)}: "
            yield from _pieces(item)
        yield "}"
    else:
        yield json.dumps(value)


class Output:
    def __init__(self, stream: TextIO, as_json: bool) -> None:
        self._stream, self.as_json = stream, as_json

    def document(self, value: object) -> None:
        """An iterator among an object's values is written as a list, an item at a time."""
        if not self.as_json:
            return
        import shutil
        import tempfile

        # Whole or not at all, since an error is printed as a document of its own.
        with tempfile.SpooledTemporaryFile(_SPOOLED_BYTES, "w+") as spool:
            try:
                for piece in _pieces(value):
                    spool.write(piece)
                spool.seek(0)
            except OSError as error:
                raise InfrastructureError(f"Cannot put the result together: {error}") from None
            shutil.copyfileobj(spool, self._stream)
        print(file=self._stream, flush=True)

    def text(self, text: str = "") -> None:
        if not self.as_json:
            print(plain(text), file=self._stream, flush=True)

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        if self.as_json:
            return
        from rich import box
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in headings:
            table.add_column(heading, overflow="fold")
        for row in rows:
            table.add_row(*(Text(plain(str(cell))) for cell in row))
        Console(file=self._stream, width=None if self._stream.isatty() else 160).print(table)


@contextlib.contextmanager
def command_output(as_json: bool) -> Iterator[Output]:
    """Keep standard output for the result, whatever an environment or agent prints, and turn
    errors into a message and an exit status."""
    # What is imported by now stays for good. Collecting it at exit took a tenth of a short command.
    gc.freeze()
    sys.stdout.flush()
    with open(os.dup(1), "w", errors="backslashreplace") as stream:
        os.dup2(2, 1)
        output = Output(stream, as_json)
        try:
            yield output
        except TiltyardError as error:
            note(f"Error: {error}")
            output.document({"error": str(error)})
            raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None
        except KeyboardInterrupt:
            output.document({"error": "Interrupted."})
            raise typer.Exit(130) from None


def progress_bars() -> "Progress":
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[status]}", markup=False),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
