"""Runs a `cmd:` agent against the stand-in provider, as `tiltyard run` does."""

import contextlib
import os
from pathlib import Path

from tests.models.stand_in import stand_in
from tests.models.wire import Say
from tiltyard.cli.run_agent import open_run_agent
from tiltyard.cli.run_config import RunConfig
from tiltyard.lookup import Recipe
from tiltyard.runs.runner import Runner, run_to_resume
from tiltyard.runs.store import WritableStore
from tiltyard.sandbox.folders import cache_folder

MOUNT = f"{Path(__file__).with_name('program.pl')}:/opt/program.pl"
PROGRAM = "perl /opt/program.pl"
SOLVE, DONE = Say("echo 'wc -w < $1' > count.sh"), Say("Done.")


@contextlib.asynccontextmanager
async def provider(script, dialect="openai", **options):
    kept = {name: value for name, value in os.environ.items() if name.startswith("TILTYARD")}
    kept |= {name: os.environ[name] for name in ("PATH", "DOCKER_HOST")}
    env = {**kept, "TILTYARD_CACHE": str(cache_folder())}
    async with stand_in(dialect, script, env=env, **options) as served:
        yield served


async def run(env, served, out, command=PROGRAM, **given):
    """Resumes the store's run if it has one. Gives the episodes, with their trajectories."""
    model = served.config.model_dump(exclude_defaults=True)
    settings = RunConfig(**{"model": model, "mounts": [MOUNT], "out": out, **given})
    recipe, name = Recipe(env=str(env), layer_files=settings.layers), f"cmd:{command}"
    make, seeds = recipe.factory(), settings.seeds
    async with open_run_agent(name, str(env), make(), settings) as agent:
        wanted = recipe.run(name, agent.settings, settings.budget)
        with WritableStore(out) as store:
            if not (earlier := run_to_resume(store, wanted)):
                store.add_run(wanted)
            every = settings.checkpoint_seconds
            runner = Runner(store, earlier or wanted, make, every, fit=agent.fit)
            await runner.play_all(agent.make, seeds, 1, len(seeds))
            return [store.episode(episode.id) for episode in runner.episodes(seeds, 1)]
