"""`tiltyard gate`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from tiltyard.cli.options import DEFAULT_STORE, Json
from tiltyard.cli.output import Output, command_output, note
from tiltyard.core.errors import TiltyardError, UsageError
from tiltyard.whole_files import write_whole

if TYPE_CHECKING:
    from tiltyard.gate.findings import Report
    from tiltyard.gate.gatekeeper import Gatekeeper
    from tiltyard.gate.noise import Suggestion

_MOST_CASES = 30


def gate(
    store: Annotated[Path, Argument(help="The folder that `run` wrote.")] = DEFAULT_STORE,
    baseline: Annotated[Path, Option(help="Keep it in version control.")] = Path("baseline.json"),
    update: Annotated[
        bool, Option("--update", help="Accept the runs, and any limits given, as the baseline.")
    ] = False,
    suggest: Annotated[
        bool, Option("--suggest", help="Work out limits from the noise of the stored runs.")
    ] = False,
    run: Annotated[
        list[str] | None, Option(help="A run's id; may be repeated. By default the latest.")
    ] = None,
    condition: Annotated[
        list[str] | None, Option(help="Only this one; may be repeated. No layers is `plain`.")
    ] = None,
    max_drop: Annotated[str | None, Option(help="Of the pass rate. At first 5%.")] = None,
    max_climb: Annotated[str | None, Option(help="Of the mean steps. At first 20%.")] = None,
    max_errors: Annotated[str | None, Option(help="Of the episodes. At first 0%.")] = None,
    min_cases: Annotated[int | None, Option(help="Fewer is undecided. At first 10.")] = None,
    pass_at: Annotated[float | None, Option(help="The reward that passes. At first 1.")] = None,
    junit: Annotated[Path | None, Option(help="Write JUnit XML to this file.")] = None,
    markdown: Annotated[Path | None, Option(help="Write Markdown to this file.")] = None,
    as_json: Json = False,
) -> None:
    """Fail if the latest runs are worse than a baseline, or if that cannot be decided."""
    from tiltyard.gate.baseline import Baseline
    from tiltyard.gate.gatekeeper import Choices, Gatekeeper
    from tiltyard.gate.junit import as_junit, refusal_as_junit
    from tiltyard.gate.markdown import as_markdown, refusal_as_markdown
    from tiltyard.runs.store import Store

    flags = {
        "max_drop": max_drop,
        "max_climb": max_climb,
        "max_errors": max_errors,
        "min_cases": min_cases,
        "pass_at": pass_at,
    }
    choices = Choices(run or (), condition or (), {k: v for k, v in flags.items() if v is not None})
    baseline = baseline.expanduser()
    with command_output(as_json) as output:
        _check_files(baseline, [file for file in (junit, markdown) if file], update or suggest)
        try:
            is_first = (update or suggest) and not baseline.exists()
            with Store(store.expanduser()) as opened:
                keeper = Gatekeeper(opened, None if is_first else Baseline.read(baseline), choices)
                if update or suggest:
                    _prepare(output, keeper, baseline if update else None, suggest)
                    return
                report = keeper.check()
        except TiltyardError as error:
            # An earlier, green report must not be left for CI to publish.
            _write(junit, refusal_as_junit(str(error)))
            _write(markdown, refusal_as_markdown(str(error)))
            raise
        _write(junit, as_junit(report))
        _write(markdown, as_markdown(report))
        output.document({"ok": report.verdict == "passed", **report.model_dump(mode="json")})
        _show(output, report)
    raise typer.Exit(0 if report.verdict == "passed" else 1)


def _check_files(baseline: Path, reports: list[Path], checks_nothing: bool) -> None:
    if reports and checks_nothing:
        raise UsageError("--update and --suggest check nothing, so they write no report.")
    if len({file.expanduser().resolve() for file in (baseline, *reports)}) <= len(reports):
        raise UsageError("--baseline, --junit and --markdown must be different files.")


def _prepare(output: Output, keeper: "Gatekeeper", file: Path | None, suggest: bool) -> None:
    suggestions = keeper.suggest(for_update=file is not None) if suggest else []
    document: dict[str, object] = {"suggestions": [one.model_dump() for one in suggestions]}
    if suggestions:
        _show_suggestions(output, suggestions, stored=file is not None)
    if file:
        baseline, played = keeper.accept(suggestions), keeper.played()
        write_whole(file.expanduser().resolve(), baseline.text().encode(errors="backslashreplace"))
        document |= {"baseline": str(file), "updated": played}
        for name, accepted in baseline.conditions.items():
            count, limits = len(accepted.cases), accepted.limits
            if name not in played:
                output.text(f"{name}: left as it was.")
                continue
            output.text(f"{name}: accepted {count} cases as played by {accepted.agent}.")
            if count < limits.min_cases:
                note(f"{name} will be undecided: it takes {limits.min_cases}. See --min-cases.")
            if all(max(case.rewards) < limits.pass_at for case in accepted.cases.values()):
                note(f"No case passes under {name}, so its pass rate cannot drop. See --pass-at.")
        output.text(f"Wrote {file}. Commit it.")
    output.document(document)


def _show_suggestions(output: Output, suggestions: list["Suggestion"], stored: bool) -> None:
    output.table(
        ("condition", "runs", "cases", "--max-drop", "--max-climb"),
        (
            (one.condition, one.runs, one.cases, f"{one.max_drop:.1%}", f"{one.max_climb:.1%}")
            for one in suggestions
        ),
    )
    output.text("\nChance alone should break each of these in about one run in a hundred.")
    if any(one.max_drop > 0.1 for one in suggestions):
        output.text("A smaller drop is lost in noise. To see one, add cases or --attempts.")
    if any(one.max_drop == one.max_climb == 0 for one in suggestions):
        output.text("Limits of 0 mean that no repeat differed. That is sure only of a script.")
    if not stored:
        output.text("To store them with the latest results, add --update.")


def _show(output: Output, report: "Report") -> None:
    from tiltyard.gate.findings import CASE_HEADINGS, CONDITION_HEADINGS

    for finding in report.conditions:
        if reasons := finding.reasons():
            output.text(f"{finding.condition}: {finding.verdict}. {' '.join(reasons)}\n")
        if changed := finding.changed:
            output.table(CASE_HEADINGS, (case.row() for case in changed[:_MOST_CASES]))
            more = len(changed) - _MOST_CASES
            output.text(f"And {more} more, which --json lists.\n" if more > 0 else "")
    output.table(CONDITION_HEADINGS, (finding.row() for finding in report.conditions))
    output.text(f"\n{report.headline()}")


def _write(file: Path | None, text: str) -> None:
    if file is None:
        return
    try:
        file.expanduser().parent.mkdir(parents=True, exist_ok=True)
        file.expanduser().write_bytes(text.encode(errors="backslashreplace"))
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}.") from None
