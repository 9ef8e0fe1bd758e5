"""What the caller chooses about a rig."""

import re
from typing import Self

from pydantic import Field, field_validator, model_validator

from tiltyard.core.agent import Usage
from tiltyard.core.environment import Environment, task_of
from tiltyard.core.errors import UsageError
from tiltyard.core.seeds import Seeds, read_seeds, spell_seeds
from tiltyard.core.value import Config
from tiltyard.runs.episode import Budget

_SEEDS, HELD_OUT = 1000, 20


class Price(Config):
    """For a million tokens, in any one currency. Cached input counts as input."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)

    def of(self, usage: Usage) -> float:
        return (usage.input_tokens * self.input + usage.output_tokens * self.output) / 1e6


class Allowance(Config):
    """For the whole rig; None is no limit. Tokens and money are the agent's and the designer's."""

    rollouts: int | None = Field(default=None, ge=1)
    tokens: int | None = Field(default=None, ge=1)
    money: float | None = Field(default=None, gt=0)


class RigSettings(Config):
    """
    Attributes:
        seeds: Those that the rigger may use. By default 0-999, or four fifths of a fixed list.
        held_out_seeds: On which a layer that is kept is measured. They decide nothing.
        band: Where the mean reward under a layer must lie.
        error_rate: The most that the chance of keeping any one unfit design can be.
        rollouts: Of the environment as it is, for a diagnosis.
        probe_rollouts: For each stock layer that is tried as a probe. With 0 none is.
        weaknesses: How many are designed for in a round.
        designs: The most that are tried for one weakness.
        most_trials: The most seeds that one sequential test may take.
        plain_share: Of the curriculum's tasks that have no layer.
        rule_seconds: The longest that a hook of a written rule may run.
        budget: Of one episode.
    """

    seeds: Seeds | None = None
    held_out_seeds: tuple[int, ...] | None = None
    rounds: int = Field(default=1, ge=1)
    band: tuple[float, float] = (0.2, 0.8)
    error_rate: float = Field(default=0.05, gt=0, lt=0.5)
    rollouts: int = Field(default=12, ge=2)
    probe_rollouts: int = Field(default=4, ge=0)
    weaknesses: int = Field(default=3, ge=0)
    designs: int = Field(default=3, ge=1)
    most_trials: int = Field(default=80, ge=4)
    plain_share: float = Field(default=0.2, ge=0, lt=1)
    rule_seconds: float = Field(default=2, gt=0, le=600)
    allowance: Allowance = Allowance()
    agent_price: Price | None = None
    designer_price: Price | None = None
    budget: Budget = Budget()
    briefing: str = "request"
    concurrency: int = Field(default=4, ge=1)

    @field_validator("held_out_seeds", mode="before")
    @classmethod
    def _may_be_none_at_all(cls, given: object) -> object:
        return None if given is None else () if given in ("none", (), []) else read_seeds(given)

    @field_validator("band", mode="before")
    @classmethod
    def _reads_a_range(cls, given: object) -> object:
        ends = re.split(r"\s*[-,\u2013]\s*", given.strip()) if isinstance(given, str) else given
        if not isinstance(ends, list | tuple) or len(ends) != 2:
            raise ValueError("write its two ends, as in 0.2-0.8")
        return ends

    @field_validator("agent_price", "designer_price", mode="before")
    @classmethod
    def _reads_two_prices(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        if len(prices := given.split("/")) != 2:
            raise ValueError("write the prices of input and output as in 0.4/1.6")
        return dict(zip(("input", "output"), prices, strict=True))

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if not 0 < self.band[0] < self.band[1] < 1:
            raise ValueError("the band must lie inside 0 to 1, low end first, as 0.2-0.8 does")
        if self.allowance.money and not (self.agent_price or self.designer_price):
            raise ValueError("a limit on money needs agent_price or designer_price")
        return self

    def split(self, environment: Environment) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The rigger's seeds and the held-out ones. No task may be in both."""
        name, tasks = environment.spec.name, environment.spec.tasks
        seeds, held_out = self.seeds, self.held_out_seeds
        if held_out is None and tasks:
            rest = [seed for seed in range(tasks) if seed not in set(seeds or ())]
            held_out = tuple(rest[-HELD_OUT:] if seeds else rest[tasks - tasks // 5 :])
        elif held_out is None:
            first = max(seeds) + 1 if seeds else _SEEDS
            held_out = tuple(range(first, first + HELD_OUT))
        apart = set(held_out)
        seeds = seeds or tuple(seed for seed in range(tasks or _SEEDS) if seed not in apart)
        if not seeds or (tasks and max((*seeds, *held_out)) >= tasks):
            raise UsageError(f"{name} has {tasks} tasks. Choose seeds below that, and leave some.")
        if shared := sorted(apart.intersection(seeds)):
            raise UsageError(f"The seeds {spell_seeds(shared)} are both rigged on and held out.")
        ids = {id: seed for seed in held_out if (id := task_of(environment, seed).id)}
        for seed in seeds if ids else ():
            if (id := task_of(environment, seed).id) in ids:
                raise UsageError(
                    f"The seed {seed} and the held-out seed {ids[id]} are one task of {name}."
                )
        return seeds, held_out
