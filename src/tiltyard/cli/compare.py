"""`tiltyard compare`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tiltyard.cli.options import DEFAULT_STORE, Json
from tiltyard.cli.output import Output, command_output
from tiltyard.core.errors import NotFoundError, UsageError

if TYPE_CHECKING:
    from tiltyard.gate.comparison import Comparison, Difference
    from tiltyard.gate.results import Results

_RUN = "A run's id, a store (its latest run), or STORE:ID."
_MOST_CASES = 20
_STYLES = {"reward": ".3f", "pass_rate": ".1%", "steps": ".2f", "tokens": ",.0f"}


def compare(
    first: Annotated[str, Argument(help=_RUN)],
    second: Annotated[str, Argument(help=_RUN)],
    store: Annotated[Path, Option(help="Where to look for a run's id.")] = DEFAULT_STORE,
    confidence: Annotated[float, Option(help="Of the intervals.")] = 0.95,
    pass_at: Annotated[float, Option(help="The least reward that is a pass.")] = 1,
    as_json: Json = False,
) -> None:
    """Show how the second run differs from the first on the same tasks, with intervals."""
    from tiltyard.gate.comparison import compare_results
    from tiltyard.gate.limits import Limits

    with command_output(as_json) as output:
        limits = Limits.parse({"pass_at": pass_at}, "Wrong flag")
        before, after = _results(first, store), _results(second, store)
        if before.run == after.run:
            raise UsageError(f"Both are the run {before.run.id}. Name two runs by their ids.")
        comparison = compare_results(before, after, confidence, limits.pass_at)
        output.document(comparison.model_dump(mode="json"))
        _show(output, comparison)


def _results(name: str, default: Path) -> "Results":
    from tiltyard.gate.results import Results
    from tiltyard.gate.selection import named_runs
    from tiltyard.runs.store import Store

    folder, _, id = (name, "", "") if Path(name).expanduser().is_dir() else name.rpartition(":")
    if not folder and ("/" in name or not default.expanduser().is_dir()):
        raise NotFoundError(f"{name} is no folder. If it is a run's id, say where with --store.")
    with Store(Path(folder or default).expanduser()) as store:
        run = named_runs(store, [id] if id else [])[-1]
        return Results.of(run, store.episodes(run.id))


def _show(output: Output, comparison: "Comparison") -> None:
    for label, side in (("First", comparison.first), ("Second", comparison.second)):
        output.text(
            f"{label}: {side.agent} under {side.condition}, run {side.run}. {side.episodes} "
            f"episodes, of which {side.errors} in error and {side.unfinished} unfinished."
        )
        if side.with_canaries:
            output.text(f"A canary showed in {side.with_canaries}: a key may have leaked.")
    if comparison.other_conditions:
        output.text(f"The conditions differ: {comparison.other_conditions}.")
    output.text()
    output.table(
        ("", "first", "second", "difference", f"{comparison.confidence * 100:g}% interval", ""),
        (_row(name, difference) for name, difference in comparison.differences.items()),
    )
    output.text(f"\n{comparison.cases} cases of {comparison.environment} are paired.")
    for label, ids in (
        ("Better", comparison.better),
        ("Worse", comparison.worse),
        ("Left out, as edited", comparison.edited),
        ("Left out, as not graded in both", comparison.unpaired),
    ):
        if ids:
            more = ", ..." if len(ids) > _MOST_CASES else ""
            output.text(f"{label} ({len(ids)}): {', '.join(ids[:_MOST_CASES])}{more}")


def _row(name: str, found: "Difference") -> tuple[str, ...]:
    style = _STYLES[name]
    interval, reading = "none", "too few cases"
    if found.low is not None and found.high is not None:
        interval = f"{found.low:+{style}} to {found.high:+{style}}"
        reading = "higher" if found.low > 0 else "lower" if found.high < 0 else "no clear change"
    means = (format(found.first, style), format(found.second, style))
    return name.replace("_", " "), *means, f"{found.difference:+{style}}", interval, reading
