"""Puts the protocol of `tiltyard skills measure` together from its settings."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import JsonValue

from tiltyard.agents.choice import open_agent
from tiltyard.cli.output import note, progress_bars
from tiltyard.cli.run_display import RunDisplay
from tiltyard.cli.skills_config import SkillsConfig
from tiltyard.core.errors import UsageError
from tiltyard.core.seeds import spell_seeds
from tiltyard.layer_files import about_layers, load_layers
from tiltyard.layers.layer import Layer
from tiltyard.lookup import Recipe, locate
from tiltyard.runs.runner import Watcher
from tiltyard.runs.store import Run, WritableStore
from tiltyard.skills.curricula import seeds_brought_in, seeds_made_on
from tiltyard.skills.distil import Writing
from tiltyard.skills.file import write_whole
from tiltyard.skills.overlap import check_apart
from tiltyard.skills.plan import Plan
from tiltyard.skills.report import as_markdown
from tiltyard.skills.results import Results
from tiltyard.skills.trial import Ground, Trial
from tiltyard.skills.trial_folder import check_folder, claim

# These change how a model is reached and not what it does, so a resumed trial may alter them.
_REACH = {"base_url", "api_key_env", "retries", "backoff_seconds", "timeout_seconds"}


async def run_protocol(env: str, settings: SkillsConfig, resume: bool) -> Results:
    recipe = Recipe(env=env, settings=settings.job_settings(), data=settings.data)
    make, writing, folder = recipe.factory(), settings.writing(), settings.out.expanduser()
    if not (name := settings.agent or settings.model.get("name") or os.environ.get("MODEL")):
        raise UsageError("Name an agent with --agent, as for `tiltyard run`.")
    await writing.check_models()
    sample = make()
    plan = Plan.of(sample.spec, settings.sizes(), settings.train_seeds, settings.held_out_seeds)
    async with open_agent(str(name), sample, settings.model) as agent:

        def ground(layers: Sequence[Layer]) -> Ground:
            run = recipe.run(str(name), agent.settings, settings.budget, settings.briefing, layers)
            return Ground(recipe.factory(layers), run)

        original, file = ground(()), settings.curriculum and settings.curriculum.expanduser()
        layers = load_layers(file) if file else None
        rigged = ground(layers) if layers else None
        identity = _identity(original.run, plan, writing, layers)
        check_folder(folder, identity, resume)
        seen = [*plan.train_seeds, *(_seen_by(file, env, plan, sample.spec.tasks) if file else ())]
        note("Checking that the held-out tasks are none of the training tasks.")
        await check_apart(make, settings.briefing, seen, plan.held_out_seeds)
        with WritableStore(folder) as store, claim(folder, identity, resume):
            trial = Trial(store, plan, writing, agent, settings.concurrency, _watch, note)
            arms = await trial.play(original, rigged)
            writer = writing.writer.name if writing.writer else None
            results = Results.of(arms, plan, writer, list(_remarks(file, layers)))
            write_whole(folder / "report.md", as_markdown(results))
            return results


def _seen_by(curriculum: Path, env: str, plan: Plan, tasks: int | None) -> list[int]:
    def is_same(other: str) -> bool:
        return locate(other) == locate(env)

    brought = seeds_brought_in(load_layers(curriculum), plan.train_seeds, is_same)
    seeds = [*(seeds_made_on(about_layers(curriculum)) or ()), *brought]
    seeds = [seed % tasks if tasks else seed for seed in seeds]  # as a Link wraps them
    if shared := sorted(set(seeds) & set(plan.held_out_seeds)):
        raise UsageError(
            f"{curriculum} was made on, or leads to, the held-out seeds {spell_seeds(shared)}. "
            "Choose other --held-out-seeds."
        )
    return seeds


def _remarks(curriculum: Path | None, layers: Sequence[Layer] | None) -> Iterator[str]:
    if not layers:
        yield "There are no rigged tasks, and so no rigged arm: the curriculum holds no layer."
        return
    yield f"The rigged tasks have {', '.join(map(str, layers))}."
    if curriculum and seeds_made_on(about_layers(curriculum)) is None:
        yield "The curriculum does not say which seeds it was made on, so those were not checked."


def _identity(
    run: Run, plan: Plan, writing: Writing, layers: Sequence[Layer] | None
) -> dict[str, JsonValue]:
    return {
        "environment": run.environment.name,
        "environment version": run.environment.version,
        **run.model_dump(mode="json", include={"agent", "briefing", "budget", "data"}),
        **run.environment_settings,
        **{key: value for key, value in run.agent_settings.items() if key not in _REACH},
        **plan.model_dump(mode="json"),
        **writing.model_dump(mode="json", exclude={"writer": _REACH}, exclude_defaults=True),
        "curriculum": None if layers is None else [layer.digest for layer in layers],
    }


@contextlib.contextmanager
def _watch(name: str, episodes: int) -> Iterator[Watcher]:
    with progress_bars() as bars:
        if bars.disable:
            note(f"{name}:")
        yield RunDisplay(bars, name, episodes)
