"""`tiltyard run`"""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tiltyard.cli.interrupts import run_resumably
from tiltyard.cli.options import (
    Backend,
    Briefing,
    Data,
    Env,
    Json,
    Judge,
    JudgeUrl,
    Layers,
    RateLimit,
    Ray,
    recipe_of,
    use_backend,
)
from tiltyard.cli.output import Output, command_output, note, progress_bars
from tiltyard.core.errors import UsageError

if TYPE_CHECKING:
    from tiltyard.cli.run_config import RunConfig
    from tiltyard.core.environment import Environment
    from tiltyard.lookup import Recipe
    from tiltyard.runs.runner import Runner

_AGENTS = (
    "reference, empty, a model such as openai/gpt-4.1-mini or manual:FOLDER, cmd:COMMAND or "
    "py:module:object"
)


def run(
    env: Env,
    agent: Annotated[str | None, Option(help=f"{_AGENTS}. By default $MODEL.")] = None,
    seeds: Annotated[
        str | None, Option(help="Such as 0-9 or 1,4,7. By default 0, or every case.")
    ] = None,
    split: Annotated[str | None, Option(help="Play this official split of a benchmark.")] = None,
    attempts: Annotated[int | None, Option(help="Episodes for each seed.")] = None,
    layers: Layers = None,
    data: Data = None,
    skills: Annotated[Path | None, Option(help="Lessons to put into the agent's prompt.")] = None,
    out: Annotated[Path | None, Option(help="The store. By default ./runs.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Keep what finished; play what is missing or in error.")
    ] = False,
    config: Annotated[Path | None, Option(help="A YAML file. Flags override it.")] = None,
    model: Annotated[str | None, Option(help="The model that a cmd: agent may call.")] = None,
    mounts: Annotated[
        list[str] | None,
        Option("--mount", help="PATH or PATH:TARGET, shown read-only to a cmd: agent."),
    ] = None,
    base_url: Annotated[str | None, Option(help="A compatible model server.")] = None,
    briefing: Briefing = None,
    judge: Judge = None,
    judge_base_url: JudgeUrl = None,
    max_steps: Annotated[int | None, Option(help="For each episode. By default 1000.")] = None,
    max_seconds: Annotated[float | None, Option(help="For each episode.")] = None,
    max_tokens: Annotated[int | None, Option(help="For each episode, input and output.")] = None,
    concurrency: Annotated[
        int | None, Option(help="Episodes at once. By default 4 a worker, or 2 a cluster's CPU.")
    ] = None,
    checkpoint_seconds: Annotated[
        float | None, Option(help="Time between checkpoints. By default one to ten minutes.")
    ] = None,
    requests_per_minute: RateLimit = None,
    sandbox: Backend = None,
    ray: Ray = None,
    workers: Annotated[
        int | None, Option(help="Play the episodes in this many processes here. By default 1.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run an agent in an environment, and store and grade every episode."""
    from tiltyard.cli.run_config import read_run_config

    flags = {
        "agent": agent,
        "model": {"name": model, "base_url": base_url, "requests_per_minute": requests_per_minute},
        "mounts": mounts or None,
        "briefing": briefing,
        "judge": {"name": judge, "base_url": judge_base_url},
        "layers": layers or None,
        "data": data,
        "skills": skills,
        "seeds": seeds,
        "split": split,
        "attempts": attempts,
        "concurrency": concurrency,
        "budget": {"steps": max_steps, "seconds": max_seconds, "tokens": max_tokens},
        "checkpoint_seconds": checkpoint_seconds,
        "sandbox": sandbox,
        "ray": ray,
        "workers": workers,
        "out": out,
    }
    with command_output(as_json) as output:
        settings = read_run_config(config, flags)
        if model and not (settings.agent or "cmd:").startswith("cmd:"):
            raise UsageError(f"--model is for a cmd: agent, and the agent is {settings.agent}.")
        if settings.ray and settings.workers > 1:
            raise UsageError("A cluster has a worker for each of its CPUs. Leave out --workers.")
        use_backend(settings.sandbox)
        errors = run_resumably(_run(env, settings, resume, output))
    raise typer.Exit(1 if errors else 0)


async def _run(env: str, settings: "RunConfig", resume: bool, output: Output) -> int:
    from tiltyard.cli.run_agent import open_run_agent
    from tiltyard.cli.run_cluster import on_cluster
    from tiltyard.cli.run_display import RunDisplay
    from tiltyard.runs.runner import Runner, run_to_resume
    from tiltyard.runs.store import WritableStore

    recipe = recipe_of(env, settings.job_settings(), settings.data, settings.layers)
    make = recipe.factory()
    name = settings.agent or settings.model.get("name") or os.environ.get("MODEL")
    if not name:
        raise UsageError(f"Name an agent with --agent: {_AGENTS}.")
    sample = make()
    settings = settings.model_copy(update={"seeds": _seeds(settings, recipe, sample)})
    async with contextlib.AsyncExitStack() as stack:
        agent = await stack.enter_async_context(open_run_agent(str(name), env, sample, settings))
        fit, mounts = agent.fit, agent.mounts
        if settings.skills:
            from tiltyard.skills.retrieval import seeds_learnt, with_skills

            agent = with_skills(agent, file := settings.skills.expanduser())
            if learnt := seeds_learnt(file, sample.spec.name, settings.seeds):
                note(f"The lessons come from {len(learnt)} of these seeds, which are not held out.")
        wanted = recipe.run(str(name), agent.settings, settings.budget, settings.briefing)
        total = len(settings.seeds) * settings.attempts
        at_once = min(settings.concurrency, total)
        most = at_once if "concurrency" in settings.model_fields_set else total
        recipe, at_once = await stack.enter_async_context(
            on_cluster(settings.ray, recipe, at_once, [str(name)], mounts, most)
        )
        if settings.workers > 1:
            from tiltyard.cluster.spread import on_workers

            spreading = on_workers(recipe, settings.workers, [str(name)])
            recipe = await stack.enter_async_context(spreading)
            at_once = max(at_once, min(most, settings.concurrency * settings.workers))
        make = recipe.factory() if settings.ray or settings.workers > 1 else make
        with WritableStore(settings.out.expanduser()) as store:
            earlier = run_to_resume(store, wanted) if resume else None
            if earlier is None:
                store.add_run(wanted)
                if resume:
                    note(f"{store.folder} has no run of this agent here, so a new one begins.")
            with progress_bars() as bars:
                display = RunDisplay(bars, sample.spec.name, total)
                runner = Runner(
                    store, earlier or wanted, make, settings.checkpoint_seconds, display, fit=fit
                )
                await runner.play_all(agent.make, settings.seeds, settings.attempts, at_once)
            return _conclude(runner, settings, output)


def _seeds(settings: "RunConfig", recipe: "Recipe", sample: "Environment") -> tuple[int, ...]:
    from tiltyard.core.splits import check_within, seeds_in

    spec, are_given = sample.spec, "seeds" in settings.model_fields_set
    fixed = recipe.setup_seeds
    pool = seeds_in(sample, settings.split) if settings.split else range(spec.tasks or 1)
    if settings.split:
        check_within(settings.seeds if are_given else fixed[:1], pool, settings.split)
    if not are_given:
        return tuple(fixed[:1] or pool)
    if fixed and settings.seeds != (fixed[0],):
        raise UsageError(f"The Setup is for seed {fixed[0]} alone. Leave out --seeds.")
    if spec.tasks and max(settings.seeds) >= spec.tasks:
        raise UsageError(
            f"{spec.name} has the seeds 0-{spec.tasks - 1}, not {max(settings.seeds)}."
        )
    return settings.seeds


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
                "episodes": (
                    {**as_document(episode), "progress": progress_of(runner.store, episode)}
                    for episode in episodes
                ),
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
    if summary.with_faults:
        played = runner.episodes(settings.seeds, settings.attempts)
        fault = next(episode.faults[0] for episode in played if episode.faults)
        note(
            f"A rule failed in {summary.with_faults} of {summary.episodes} episodes, which went on "
            f"without that hook. The first fault, in {fault.layer}:\n{fault.detail}"
        )
    if summary.errors:
        note("Episodes in error have no reward. To retry them alone, add --resume.")
    return summary.errors
