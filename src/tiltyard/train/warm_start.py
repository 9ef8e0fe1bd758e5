"""Supervised steps on the reference's episodes, which teach a small model how to call a tool."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from tiltyard.core.errors import UsageError
from tiltyard.train.learner import Learner
from tiltyard.train.policy import Tokens
from tiltyard.train.scoring import score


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
    learner: Learner,
    episodes: Sequence[Sequence[Tokens]],
    folder: Path,
    on_step: Callable[[float], None],
) -> None:
    if not episodes:
        raise UsageError("The reference earned nothing within the budget, so it cannot teach.")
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
