"""`tiltyard report`"""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tiltyard.cli.options import DEFAULT_STORE, Json
from tiltyard.cli.output import command_output, note
from tiltyard.core.errors import UsageError, suggest

if TYPE_CHECKING:
    from tiltyard.rigger.settings import Price

Shown = Annotated[
    Path, Argument(metavar="[DIR]", help="A folder with stores, rigs, trainings or audits in it.")
]
Prices = Annotated[
    list[str] | None,
    Option("--price", help="AGENT=INPUT/OUTPUT for a million tokens, to show the agent's cost."),
]


def report(
    folder: Shown = DEFAULT_STORE,
    out: Annotated[Path | None, Option(help="The HTML file. By default DIR/report.html.")] = None,
    csv: Annotated[Path | None, Option(help="Also write a row for every episode here.")] = None,
    price: Prices = None,
    max_episodes: Annotated[int, Option(min=0, help="The most that get a page.")] = 500,
    max_mb: Annotated[int, Option(min=1, help="No more pages are added past this size.")] = 20,
    as_json: Json = False,
) -> None:
    """Write one HTML file that shows what happened, and works offline."""
    from tiltyard.report.bundle import bundle
    from tiltyard.report.folder import Folder
    from tiltyard.report.pages import Pages
    from tiltyard.report.spreadsheet import as_csv
    from tiltyard.whole_files import write_whole

    with command_output(as_json) as output, contextlib.closing(Folder(folder)) as found:
        out = out or folder / "report.html"
        _check_name(out, "--out", ".html", ".htm")
        _check_name(csv, "--csv", ".csv")
        if found.is_empty:
            nothing = f"{folder} has no store, rig, training or audit. Name a run's --out."
            raise UsageError(" ".join(found.faults) or nothing)
        prices = read_prices(price)
        agents = {run.agent for store in found.stores.values() for run in store.runs()}
        for name in prices.keys() - agents:
            raise UsageError(f"--price: there is no agent {name!r}. {suggest(name, agents)}")
        made = bundle(Pages(found, prices), max_episodes, max_mb * 1_000_000)
        write_whole(out, made.html)
        if csv:
            write_whole(csv, "".join(as_csv(found)))
        for remark in filter(None, (*found.faults, made.left_out)):
            note(remark)
        output.document(
            {
                "report": str(out),
                "episodes": made.episodes,
                "included": made.included,
                "left_out": made.left_out or None,
                "unreadable": found.faults,
            }
        )
        output.text(f"The report is written. Open {out.absolute().as_uri()}")


def read_prices(given: Sequence[str] | None) -> dict[str, "Price"]:
    prices = {}
    for text in given or ():
        from tiltyard.rigger.settings import Price

        agent, _, figures = text.rpartition("=")
        if not agent or figures.count("/") != 1:
            raise UsageError(f"Write --price as in openai/gpt-4.1-mini=0.4/1.6, not {text!r}.")
        both = dict(zip(("input", "output"), figures.split("/"), strict=True))
        prices[agent] = Price.parse(both, f"--price {text}")
    return prices


def _check_name(file: Path | None, flag: str, *suffixes: str) -> None:
    """A slip must not put a report in the place of a store's file."""
    if file and (file.suffix.lower() not in suffixes or file.is_dir()):
        raise UsageError(f"{flag} takes a file whose name ends in {suffixes[0]}, not {file}.")
