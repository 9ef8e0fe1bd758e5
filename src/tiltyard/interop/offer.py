"""What is offered to another framework: an environment, its tasks and a budget."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import field_validator

from tiltyard.core.environment import Environment, EnvironmentFactory, check_briefing, task_of
from tiltyard.core.errors import UsageError
from tiltyard.core.seeds import Seeds, spell_seeds
from tiltyard.core.splits import check_within, seeds_in
from tiltyard.core.value import Config
from tiltyard.jobs.settings import JobSettings
from tiltyard.lookup import Recipe, locate
from tiltyard.models.config import ModelConfig
from tiltyard.runs.episode import Budget

DEFAULT_TASKS = 100
ANY_SEED = range(2**31)  # the pool of a generator. It takes larger seeds too, but none is drawn.

_factories: dict[str, tuple[Recipe, EnvironmentFactory]] = {}


class Offer(Config):
    """Plain data with absolute paths, so that it can be sent to a worker.

    It holds no salt, since frameworks log their settings. That comes from `TILTYARD_SALT`.
    """

    env: str
    layers: tuple[Path, ...] = ()
    data: Path | None = None
    briefing: str = "request"
    seeds: Seeds | None = None
    split: str | None = None
    budget: Budget = Budget()
    out: Path | None = None
    system_prompt: str | None = None
    images: bool = True
    judge: ModelConfig | None = None
    matcher: ModelConfig | None = None
    voice: ModelConfig | None = None

    @classmethod
    def of(cls, env: str | os.PathLike[str], settings: Mapping[str, object]) -> Self:
        """Refuses wrong settings now, and not in the middle of a training run."""
        offer = cls.parse({**settings, "env": os.fspath(env)}, "Wrong setting")
        if not os.path.exists(offer.env):
            offer.recipe()  # which names the nearest environment if there is no such one
        offer = offer.model_copy(update={"env": locate(offer.env)})
        check_briefing(offer.make().spec, offer.briefing)
        return offer

    def recipe(self) -> tuple[Recipe, EnvironmentFactory]:
        """Made once in a process: SkyRL asks anew for every episode."""
        models = {role: getattr(self, role) for role in ("judge", "matcher", "voice")}
        recipe = Recipe(
            env=self.env, settings=JobSettings(**models), data=self.data, layer_files=self.layers
        )
        files = filter(os.path.exists, [self.env, self.data or "", *self.layers])
        key = f"{recipe.model_dump_json()}{[os.stat(file).st_mtime_ns for file in files]}"
        if key not in _factories:
            _factories[key] = recipe, recipe.factory()
        return _factories[key]

    def make(self) -> Environment:
        return self.recipe()[1]()

    def pool(self) -> Sequence[int]:
        """The seeds that may be played."""
        sample, seeds = self.make(), self.seeds
        for seed in self.recipe()[0].setup_seeds:
            if seeds not in (None, (seed,)):
                raise UsageError(f"The Setup is for seed {seed} alone.")
            seeds = (seed,)
        if self.split:
            within = seeds_in(sample, self.split)
            check_within(seeds or (), within, self.split)
            return seeds or within
        count = sample.spec.tasks
        if count and seeds and max(seeds) >= count:
            raise UsageError(f"{sample.spec.name} has the seeds 0-{count - 1}, not {max(seeds)}.")
        return seeds or (range(count) if count else ANY_SEED)

    def tasks(self) -> list[tuple[int, str]]:
        """For a data set: each seed, and a name for its task that the policy never sees."""
        pool, sample = self.pool(), self.make()
        seeds = range(DEFAULT_TASKS) if pool is ANY_SEED else pool
        return [(seed, task_of(sample, seed).id or f"seed {seed}") for seed in seeds]

    def check_seed(self, seed: object) -> int:
        if isinstance(seed, bool) or not isinstance(seed, int):
            raise UsageError(f"A seed is a whole number, not {seed!r:.80}.")
        if (pool := self.pool()) is not ANY_SEED and seed not in pool:
            raise UsageError(f"The seeds on offer are {spell_seeds(pool):.200}, not {seed}.")
        return seed

    def refuse(self, framework: str, *settings: str) -> None:
        """Those that this framework has no use for. `tokens` stands for the budget's."""
        for name in settings:
            if self.budget.tokens if name == "tokens" else name in self.model_fields_set:
                what = "budget.tokens" if name == "tokens" else name
                raise UsageError(f"The setting {what} has no effect in {framework}. Leave it out.")

    @field_validator("layers", mode="before")
    @classmethod
    def _takes_one_file(cls, given: Any) -> Any:
        return [given] if isinstance(given, str | os.PathLike) else given

    @field_validator("judge", "matcher", "voice", mode="before")
    @classmethod
    def _takes_a_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @field_validator("layers", "data", "out")
    @classmethod
    def _holds_from_any_folder(cls, given: Any) -> Any:
        if isinstance(given, tuple):
            return tuple(path.expanduser().absolute() for path in given)
        return given and given.expanduser().absolute()
