"""`tiltyard run`"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tiltyard.cli.options import Backend, Briefing, Env, Json, Judge, JudgeUrl, use_backend
from tiltyard.cli.output import Output, command_output, note, progress_bars
from tiltyard.core.errors import UsageError

if TYPE_CHECKING:
    from tiltyard.cli.run_config import RunConfig
    from tiltyard.runs.runner import Runner

_AGENTS = "reference, empty, a model such as openai/gpt-4.1-mini, cmd:COMMAND or py:module:object"


def run(
    env: Env,
    agent: Annotated[str | None, Option(help=f"{_AGENTS}. By default $MODEL.")] = None,
    seeds: Annotated[str | None, Option(help="Such as 0-9 or 1,4,7. By default 0.")] = None,
    attempts: Annotated[int | None, Option(help="Episodes for each seed.")] = None,
    out: Annotated[Path | None, Option(help="The store. By default ./runs.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Keep what finished; play what is missing or in error.")
    ] = False,
    config: Annotated[Path | None, Option(help="A YAML file. Flags override it.")] = None,
    base_url: Annotated[str | None, Option(help="A compatible model server.")] = None,
    briefing: Briefing = None,
    judge: Judge = None,
    judge_base_url: JudgeUrl = None,
    max_steps: Annotated[int | None, Option(help="For each episode. By default 1000.")] = None,
    max_seconds: Annotated[float | None, Option(help="For each episode.")] = None,
    max_tokens: Annotated[int | None, Option(help="For each episode, input and output.")] = None,
    concurrency: Annotated[int | None, Option(help="Episodes at once. By default 4.")] = None,
    checkpoint_seconds: Annotated[
        float | None, Option(help="Time between checkpoints. By default one to ten minutes.")
    ] = None,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Run an agent in an environment, and store and grade every episode."""
    import asyncio

    from tiltyard.cli.run_config import read_run_config

    flags = {
        "agent": agent,
        "model": {"base_url": base_url},
        "briefing": briefing,
        "judge": {"name": judge, "base_url": judge_base_url},
        "seeds": seeds,
        "attempts": attempts,
        "concurrency": concurrency,
        "budget": {"steps": max_steps, "seconds": max_seconds, "tokens": max_tokens},
        "checkpoint_seconds": checkpoint_seconds,
        "sandbox": sandbox,
        "out": out,
    }
    with command_output(as_json) as output:
        settings = read_run_config(config, flags)
        use_backend(settings.sandbox)
        try:
            errors = asyncio.run(_run(env, settings, resume, output))
        except KeyboardInterrupt:
            note("Interrupted. To go on, run the same command with --resume.")
            raise
    raise typer.Exit(1 if errors else 0)


async def _run(env: str, settings: "RunConfig", resume: bool, output: Output) -> int:
    from tiltyard.agents.choice import open_agent
    from tiltyard.cli.run_display import RunDisplay
    from tiltyard.core.environment import check_briefing
    from tiltyard.lookup import locate, ready_factory, settings_of
    from tiltyard.runs.runner import Runner, run_to_resume
    from tiltyard.runs.store import Run, WritableStore

    make = ready_factory(env, settings.job_settings())
    name = settings.agent or settings.model.get("name") or os.environ.get("MODEL")
    if not name:
        raise UsageError(f"Name an agent with --agent: {_AGENTS}.")
    sample = make()
    check_briefing(sample.spec, settings.briefing)
    async with open_agent(str(name), sample, settings.model) as agent:
        wanted = Run(
            source=locate(env),
            environment=sample.spec,
            agent=name,
            agent_settings=agent.settings,
            budget=settings.budget,
            briefing=settings.briefing,
            environment_settings=settings_of(sample),
        )
        with WritableStore(settings.out.expanduser()) as store:
            earlier = run_to_resume(store, wanted) if resume else None
            if earlier is None:
                store.add_run(wanted)
                if resume:
                    note(f"{store.folder} has no run of this agent here, so a new one begins.")
            total = len(settings.seeds) * settings.attempts
            with progress_bars() as bars:
                display = RunDisplay(bars, sample.spec.name, total)
                runner = Runner(
                    store, earlier or wanted, make, settings.checkpoint_seconds, display
                )
                await runner.play_all(
                    agent.make, settings.seeds, settings.attempts, settings.concurrency
                )
            return _conclude(runner, settings, output)


def _conclude(runner: "Runner", settings: "RunConfig", output: Output) -> int:
    from tiltyard.cli.episodes import as_document, progress_of, show_requirements, show_story
    from tiltyard.cli.run_display import show_summary
    from tiltyard.runs.summary import Summary

    summary = Summary.of(runner.episodes(settings.seeds, settings.attempts))
    episodes = runner.episodes(settings.seeds, settings.attempts)
    if output.as_json:
        output.document(
            {
                "run": runner.run.id,
                "store": str(runner.store.folder),
                "episodes": [
                    {**as_document(episode), "progress": progress_of(runner.store, episode)}
                    for episode in episodes
                ],
                "summary": summary.model_dump(),
            }
        )
    elif summary.episodes == summary.graded == 1:
        episode = next(episodes)
        if episode.environment.kind == "job":
            show_story(output, runner.store.episode(episode.id))
        show_requirements(output, episode)
        output.text()
    show_summary(output, summary)
    output.text(f"\nRun {runner.run.id} is stored in {runner.store.folder}.")
    if summary.unjudged:
        note("No judge was asked, so rewards are out of the points that code decides. See --judge.")
    if summary.with_canaries:
        note(f"A canary showed in {summary.with_canaries} episodes: a key may have leaked.")
    if summary.errors:
        note("Episodes in error have no reward. To retry them alone, add --resume.")
    return summary.errors
