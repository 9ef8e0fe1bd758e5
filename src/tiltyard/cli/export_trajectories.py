"""`tiltyard export atif` and `tiltyard export chat`"""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, cast

import typer
from typer import Option

from tiltyard.cli.options import Json
from tiltyard.cli.output import Output, command_output
from tiltyard.core.errors import UsageError, suggest

StoreFolder = Annotated[Path, typer.Argument(metavar="STORE", help="A folder of runs.")]
Runs = Annotated[list[str] | None, Option("--run", help="Only this run. May be repeated.")]
Episodes = Annotated[list[str] | None, Option("--episode", help="Only this one. May be repeated.")]
MinReward = Annotated[float | None, Option(min=0, max=1, help="Only those that earned this much.")]
_READERS = ("openai", "trl")


def atif(
    store: StoreFolder,
    out: Annotated[Path, Option(help="Gets a folder for each episode, with trajectory.json.")],
    runs: Runs = None,
    episodes: Episodes = None,
    min_reward: MinReward = None,
    as_json: Json = False,
) -> None:
    """Write episodes in Harbor's trajectory format, ATIF."""
    from tiltyard.interop.atif import FILE_NAME, write_atif
    from tiltyard.interop.selection import Selection
    from tiltyard.runs.store import Store

    with command_output(as_json) as output, Store(store.expanduser()) as opened:
        out, files = out.expanduser(), []
        chosen = Selection(opened, runs or (), episodes or (), min_reward, for_training=False)
        for _, episode in chosen:
            _require_new(out / episode.id / FILE_NAME)
        for run, episode in chosen:
            write_atif(run, episode, opened.steps(episode.id), out / episode.id)
            files.append(str(out / episode.id / FILE_NAME))
        output.document({"episodes": len(files), "files": files, "left_out": chosen.left_out})
        _conclude(output, f"Wrote {_count(len(files), 'trajectory')} to {out}.", chosen.left_out)


def chat(
    store: StoreFolder,
    out: Annotated[Path, Option(help="A new JSONL file.")],
    runs: Runs = None,
    episodes: Episodes = None,
    min_reward: MinReward = None,
    reader: Annotated[
        str, Option("--for", help="openai has a call's arguments as text, trl as an object.")
    ] = "openai",
    images: Annotated[bool, Option(help="Keep images, or put a note in place of each.")] = True,
    metadata: Annotated[
        bool, Option("--metadata", help="Give each line its episode, seed and reward.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write graded episodes as chat JSONL, for fine-tuning."""
    from tiltyard.interop.chat import ChatStyle, write_chat
    from tiltyard.interop.selection import Selection
    from tiltyard.runs.store import Store

    with command_output(as_json) as output, Store(store.expanduser()) as opened:
        if reader not in _READERS:
            raise UsageError(f"--for has no {reader!r}. {suggest(reader, _READERS)}")
        _require_new(out := out.expanduser())
        named = cast(Literal["openai", "trl"], reader)
        style = ChatStyle(reader=named, images=images, metadata=metadata)
        chosen = Selection(opened, runs or (), episodes or (), min_reward, for_training=True)
        used, lines = write_chat(chosen, style, out)
        counts = {"episodes": used, "conversations": lines}
        output.document({"file": str(out), **counts, "left_out": chosen.left_out})
        what = f"{_count(lines, 'conversation')} of {_count(used, 'episode')}"
        _conclude(output, f"Wrote {what} to {out}.", chosen.left_out)


def _require_new(file: Path) -> None:
    if file.exists():
        raise UsageError(f"{file} exists already. Remove it, or choose another --out.")


def _count(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def _conclude(output: Output, done: str, left_out: Counter[str]) -> None:
    from tiltyard.interop.selection import spell

    output.text(f"{done} Left out: {spell(left_out)}." if left_out else done)
