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
from tiltyard.cli.training_seeds import training_seeds
from tiltyard.core.errors import UsageError
from tiltyard.layer_files import about_layers, load_layers
from tiltyard.layers.layer import Layer
from tiltyard.lookup import Recipe
from tiltyard.models.providers import open_model
from tiltyard.rigger.arena import Policy
from tiltyard.rigger.folder import RigFolder
from tiltyard.rigger.loop import rig
from tiltyard.runs.runner import Watcher, lasting
from tiltyard.runs.store import Run, WritableStore
from tiltyard.skills.curricula import seeds_made_on
from tiltyard.skills.overlap import check_apart
from tiltyard.skills.plan import Plan
from tiltyard.skills.report import as_markdown
from tiltyard.skills.results import Results
from tiltyard.skills.trial import Ground, Trial
from tiltyard.skills.trial_folder import check_folder, claim
from tiltyard.whole_files import write_whole


async def run_protocol(env: str, settings: SkillsConfig, resume: bool) -> Results:
    recipe = Recipe(env=env, settings=settings.job_settings(), data=settings.data)
    sample, writing, folder = recipe.factory()(), settings.writing(), settings.out.expanduser()
    if not (name := settings.agent or settings.model.get("name") or os.environ.get("MODEL")):
        raise UsageError("Name an agent with --agent, as for `tiltyard run`.")
    plan = settings.plan(sample)
    rigging, designer = settings.rigging(plan.train_seeds), settings.designer_model()
    if settings.curriculum and (designer or settings.rig):
        raise UsageError("With a curriculum the rigger is not run. Leave out designer and rig.")
    await writing.check_models()
    if designer:
        await open_model(designer).close()
    async with open_agent(str(name), sample, settings.model) as agent:

        def ground(layers: Sequence[Layer]) -> Ground:
            run = recipe.run(str(name), agent.settings, settings.budget, settings.briefing, layers)
            return Ground(recipe.factory(layers), run)

        original, given = ground(()), settings.curriculum and settings.curriculum.expanduser()
        layers = load_layers(given) if given else None
        recipe.factory(layers or ())  # refuses a layer that does not fit
        identity = _identity(original.run, plan, settings, layers)
        check_folder(folder, identity, resume)
        note("Checking that the held-out tasks are none of the training tasks.")
        seen = training_seeds(recipe, plan.train_seeds, plan.held_out_seeds, given)
        await check_apart(original.make, settings.briefing, seen, plan.held_out_seeds)
        with WritableStore(folder) as store, claim(folder, identity, resume):
            files = RigFolder(folder / "rig")
            # Once training has begun, a rig that was cut short must stay as it is.
            if not (given or store.runs()):
                policy = Policy(str(name), agent)
                await rig(
                    recipe, [policy], files.path, rigging, designer=designer, resume=True, tell=note
                )
            curriculum = given or files.curriculum
            if (
                in_all := training_seeds(recipe, plan.train_seeds, plan.held_out_seeds, curriculum)
            ) != seen:
                await check_apart(original.make, settings.briefing, in_all, plan.held_out_seeds)
            layers = load_layers(curriculum)
            trial = Trial(store, plan, writing, agent, settings.concurrency, _watch, note)
            arms = await trial.play(original, ground(layers) if layers else None)
            notes = _of_a_curriculum(given, layers) if given else _of_a_rig(files, layers)
            writer = writing.writer.name if writing.writer else None
            results = Results.of(arms, plan, writer, list(notes))
            write_whole(folder / "report.md", as_markdown(results))
            return results


def _of_a_curriculum(file: Path, layers: Sequence[Layer]) -> Iterator[str]:
    yield _rigged_tasks(layers, "The curriculum holds no layer")
    if layers and seeds_made_on(about_layers(file)) is None:
        yield "The curriculum does not say which seeds it was made on, so those were not checked."


def _of_a_rig(files: RigFolder, layers: Sequence[Layer]) -> Iterator[str]:
    yield _rigged_tasks(layers, "The rigger kept no layer")
    if record := files.read():
        account = files.account.relative_to(files.path.parent)
        yield f"The rigger took {record.spent.rollouts} further rollouts. See {account}."
        remarks = [record.stopped, *(line for each in record.rounds for line in each.remarks)]
        yield from (f"From the rigger: {line}" for line in dict.fromkeys(remarks) if line)


def _rigged_tasks(layers: Sequence[Layer], why_none: str) -> str:
    if not layers:
        return f"{why_none}, so there are no rigged tasks and no rigged arm."
    return f"The rigged tasks have {', '.join(map(str, layers))}."


def _identity(
    run: Run, plan: Plan, settings: SkillsConfig, layers: Sequence[Layer] | None
) -> dict[str, JsonValue]:
    """All that a resumed trial must share with its beginning."""
    chosen = settings.model_dump(
        mode="json", include={"prompts", "retrieval", "rig"}, exclude_defaults=True
    )
    return {
        "environment": run.environment.name,
        "environment version": run.environment.version,
        **run.model_dump(mode="json", include={"agent", "briefing", "budget", "data"}),
        **run.environment_settings,
        **lasting(run.agent_settings),
        **plan.model_dump(mode="json"),
        **chosen,
        "writer": lasting(settings.writer) or None,
        "designer": lasting(settings.designer) or None,
        "curriculum": None if layers is None else [layer.digest for layer in layers],
    }


@contextlib.contextmanager
def _watch(name: str, episodes: int) -> Iterator[Watcher]:
    with progress_bars() as bars:
        if bars.disable:
            note(f"{name}:")
        yield RunDisplay(bars, name, episodes)
