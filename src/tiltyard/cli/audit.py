"""`tiltyard audit`"""

import functools
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tiltyard.cli.options import (
    Backend,
    Briefing,
    Data,
    Env,
    Json,
    Judge,
    Layers,
    RateLimit,
    Ray,
    judge_settings,
    recipe_of,
)
from tiltyard.cli.output import Output, command_output, note
from tiltyard.core.errors import UsageError

if TYPE_CHECKING:
    from tiltyard.audit.report import Report
    from tiltyard.audit.settings import AuditSettings
    from tiltyard.core.environment import Spec
    from tiltyard.lookup import Recipe

_VERDICTS = {True: "passed", False: "FAILED", None: "not checked"}


def audit(
    env: Env,
    seeds: Annotated[str, Option(help="Such as 0-49 or 1,4,7.")] = "0-9",
    layers: Layers = None,
    data: Data = None,
    briefing: Briefing = None,
    judge: Judge = None,
    base_url: Annotated[
        str | None,
        Option("--judge-base-url", "--base-url", help="A compatible server for the judge."),
    ] = None,
    mutants: Annotated[int, Option(help="The most to try against one requirement.")] = 300,
    thorough: Annotated[
        int, Option(help="On how many seeds to replay attempts and search the whole sandbox.")
    ] = 3,
    oracle: Annotated[bool, Option("--oracle", help="Also play the trusted oracle.")] = False,
    concurrency: Annotated[int, Option(help="Episodes at once.")] = 4,
    out: Annotated[Path | None, Option(help="Keep the result here, for `report`.")] = None,
    requests_per_minute: RateLimit = None,
    sandbox: Backend = None,
    ray: Ray = None,
    as_json: Json = False,
) -> None:
    """Check that an environment's reward is sound."""
    import asyncio

    with command_output(as_json) as output:
        if (base_url or requests_per_minute) and not judge:
            given = "server" if base_url else "limit"
            raise UsageError(
                f"A {given} is given for the judge, but no model. Name one with --judge."
            )
        recipe = recipe_of(env, judge_settings(judge, base_url, requests_per_minute), data, layers)
        make = recipe.factory()
        flags = {"mutants": mutants, "thorough": thorough, "concurrency": concurrency}
        settings = audit_settings(make().spec, seeds, briefing, oracle=oracle, **flags)
        if out:
            _make_room(out)
        report = asyncio.run(_audit(recipe, settings, ray))
        if out:
            from tiltyard.report.audits import StoredAudit

            stack = tuple(f"{layer.kind} · {layer.digest[:6]}" for layer in recipe.layers)
            kept = StoredAudit(report=report, briefing=settings.briefing, layers=stack, judge=judge)
            note(f"The audit is kept in {kept.write(out)}.")
        _show(output, report, len(settings.seeds))
    raise typer.Exit(0 if report.ok else 1)


async def _audit(recipe: "Recipe", settings: "AuditSettings", ray: str | None) -> "Report":
    from tiltyard.audit import auditor
    from tiltyard.cli.audit_child import opening_elsewhere
    from tiltyard.cli.run_cluster import on_cluster

    elsewhere = functools.partial(opening_elsewhere, recipe, settings.briefing)
    async with on_cluster(ray, recipe, settings.concurrency) as (recipe, _):
        return await auditor.audit(recipe.factory(), settings, note, elsewhere)


def audit_settings(
    spec: "Spec", seeds: str, briefing: str | None, **flags: object
) -> "AuditSettings":
    """Seeds past the last of a fixed list of tasks are left out."""
    from tiltyard.audit.settings import AuditSettings
    from tiltyard.cli.run_config import RunConfig

    asked = RunConfig.parse({"seeds": seeds}, "Wrong flag").seeds
    known = tuple(seed for seed in asked if spec.tasks is None or seed < spec.tasks)
    given = {"seeds": known or asked, "briefing": briefing or "request", **flags}
    return AuditSettings.parse(given, "Wrong flag")


def show_checks(output: Output, report: "Report") -> None:
    output.document(report.model_dump(mode="json"))
    rows = ((check.name, _VERDICTS[check.ok], check.detail) for check in report.checks)
    output.table(("check", "result", "detail"), rows)
    output.text()


def _make_room(folder: Path) -> None:
    """Before the audit, which may take an hour."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(f"Cannot keep an audit in {folder}: {error.strerror}.") from None


def _show(output: Output, report: "Report", seeds_asked: int) -> None:
    show_checks(output, report)
    if len(report.seeds) < seeds_asked:
        output.text("Every seed gives the same instance, so one was audited.")
    verdict = "passes the audit" if report.ok else "fails the audit"
    if unmade := [check.name for check in report.checks if check.ok is None]:
        verdict += f". Not checked: {', '.join(unmade)}"
    output.text(f"{report.environment.name} {verdict}.")
