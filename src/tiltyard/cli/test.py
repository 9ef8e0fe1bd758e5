"""`tiltyard test`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tiltyard.cli.options import Backend, Env, Json
from tiltyard.cli.output import Output, command_output, progress_bars
from tiltyard.core.errors import UsageError

if TYPE_CHECKING:
    from tiltyard.projects.report import Report


def test(
    env: Env,
    submission: Annotated[Path, Option(help="The folder, or the one file, to test.")],
    path: Annotated[str, typer.Argument(help="A suite or one test. By default all.")] = "",
    params: Annotated[str, Option(help="The tests' parameters, as a JSON object.")] = "{}",
    failures: Annotated[int, Option(min=0, help="How many failures to explain.")] = 10,
    check: Annotated[bool, Option("--check", help="Exit with 1 unless all pass.")] = False,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Grade a submission on a project's tests, the held-out ones included."""
    import asyncio

    from tiltyard.projects.handler import parse_params

    with command_output(as_json) as output:
        report = asyncio.run(_test(env, submission, path, parse_params(params, "--params")))
        _show(report, failures, output)
    raise typer.Exit(1 if check and report.failures else 0)


async def _test(env: str, submission: Path, path: str, params: dict[str, object]) -> "Report":
    from tiltyard.lookup import is_url, make
    from tiltyard.projects.documents import Documents
    from tiltyard.projects.environment import ProjectEnvironment
    from tiltyard.projects.report import Result
    from tiltyard.projects.session import test_submission

    if is_url(env):
        from tiltyard.server.client import connect

        async with await connect(env) as client:
            return await client.report(path, **{**params, "submission": Documents(submission)})
    environment = make(env)
    if not isinstance(environment, ProjectEnvironment):
        raise UsageError(f"{environment.spec.name} is not a project, so it has no tests to run.")
    files = Documents(submission).files()
    total = len(environment.project.select(path))
    scores: list[float] = []
    with progress_bars() as bars:
        bar = bars.add_task(environment.spec.name, total=total, status="setting up")

        def advance(result: Result) -> None:
            scores.append(result.score)
            bars.update(bar, advance=1, status=f"{len(scores)}/{total}, {scores.count(1)} passed")

        return await test_submission(environment.project, files, path, params, on_result=advance)


def _show(report: "Report", explained: int, output: Output) -> None:
    output.document(
        {
            "reward": report.reward,
            "passed": report.passed,
            "total": report.total,
            "results": report.results,
            "milestones": [milestone.model_dump() for milestone in report.milestones],
            "setup_error": report.setup_error,
        }
    )
    if report.setup_error is not None:
        output.text(f"The setup failed, so no test was run:\n{report.setup_error}\n")
    else:
        for result in report.failures[:explained]:
            output.text(f"FAILED {result.path}\n  " + result.message.replace("\n", "\n  ") + "\n")
        if (rest := len(report.failures) - explained) > 0:
            output.text(f"{rest} more failed. See them with --failures {len(report.failures)}.\n")
    output.table(
        ("milestone", "weight", "passed", "held out", "score"),
        (
            (
                *(m.name, f"{m.weight:g}", f"{m.passed} of {m.total}"),
                *("-" if m.held_out_score is None else f"{m.held_out_score:.1%}", f"{m.score:.1%}"),
            )
            for m in report.milestones
        ),
    )
    output.text(f"\nReward {report.reward:.3f}; {report.passed} of {report.total} passed.")
