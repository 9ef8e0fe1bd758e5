"""Supervised steps on the reference's episodes, which teach a small model how to call a tool."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from tiltyard.core.environment import EnvironmentFactory, HasReference
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.core.interaction import Task
from tiltyard.runs.recorder import InMemory
from tiltyard.runs.rollout import Rollout, new_episode
from tiltyard.train.learner import Learner
from tiltyard.train.policy import Demonstrator, Tokens
from tiltyard.train.scoring import score


async def demonstrate(
    learner: Learner, make: EnvironmentFactory, seeds: Sequence[int]
) -> list[list[Tokens]]:
    settings, room = learner.settings, asyncio.Semaphore(learner.settings.concurrency)

    async def one(seed: int) -> list[Tokens]:
        environment, agents = make(), list[Demonstrator]()
        assert isinstance(environment, HasReference)

        def new_agent(_: object) -> Demonstrator:
            agents.append(Demonstrator(learner.dialect, environment.reference()))
            return agents[0]

        task = Task(seed=seed, briefing=settings.briefing)
        episode = new_episode(environment, "reference", task, settings.budget)
        async with room:
            episode = await Rollout(environment, episode, InMemory()).play(new_agent)
        if episode.error:
            raise InfrastructureError(
                f"The reference failed on seed {seed}: {episode.error.message}"
            )
        if not episode.reward:  # A partial reference gives up on some tasks.
            return []
        most = learner.context_tokens
        shifts = [shift for agent in agents for shift in agent.transcript.shifts]
        return [Tokens(shift.ids[:most], shift.mask[:most]) for shift in shifts]

    if not (episodes := [each for each in await asyncio.gather(*map(one, seeds)) if each]):
        raise UsageError("The reference earned nothing within the budget, so it cannot teach.")
    return episodes


class _Supervised(transformers.Trainer):
    shares: bool
    on_step: Callable[[float], None]

    def compute_loss(self, model: Any, inputs: Any, *_: object, **__: object) -> Any:
        with self.accelerator.autocast():
            scores = score(model, inputs["shifts"], self.shares)
        loss = -torch.cat([logs for logs, _ in scores]).mean()
        self.on_step(loss.item())
        return loss


def warm_start(
    learner: Learner, episodes: list[list[Tokens]], folder: Path, on_step: Callable[[float], None]
) -> None:
    settings = learner.settings
    arguments = transformers.TrainingArguments(
        **learner.arguments(folder),
        max_steps=settings.warm_start,
        per_device_train_batch_size=settings.tasks,
        learning_rate=settings.warm_rate,
        save_strategy="no",
    )
    trainer = _Supervised(
        model=learner.model,
        args=arguments,
        train_dataset=episodes,
        data_collator=lambda batch: {"shifts": [shift for each in batch for shift in each]},
    )
    trainer.shares, trainer.on_step = learner.shares, on_step
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    learner.model.eval()
