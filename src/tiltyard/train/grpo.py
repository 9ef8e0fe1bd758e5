"""TRL's GRPO, fed with our episodes.

TRL takes one row of tokens for each episode. A row here is the episode's shifts end to end, and
they are taken apart again before the model sees them.
"""

import logging
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import datasets
import torch
import transformers
import trl

from tiltyard.core.errors import UsageError
from tiltyard.train.groups import Played
from tiltyard.train.learner import Learner
from tiltyard.train.policy import Tokens
from tiltyard.train.scoring import score

# From the number of steps done, and a seed for each group, to their episodes.
Play = Callable[[int, Sequence[int]], Sequence[Played]]

_WARM_UP_STEPS = 3


class EpisodeTrainer(trl.GRPOTrainer):
    """`seeds` has one for each group of each step."""

    def __init__(self, learner: Learner, seeds: Sequence[int], play: Play, folder: Path) -> None:
        self._learner, self._play = learner, play
        self._rows: dict[tuple[int, ...], Sequence[Tokens]] = {}
        self._teaches: list[bool] | None = None
        os.environ.setdefault("TRL_EXPERIMENTAL_SILENCE", "1")
        logging.getLogger(trl.GRPOTrainer.__module__).setLevel(logging.ERROR)
        super().__init__(
            model=learner.model,
            processing_class=learner.tokenizer,
            args=grpo_config(learner, folder),
            train_dataset=datasets.Dataset.from_dict({"prompt": list(map(str, seeds))}),
            rollout_func=self._roll_out,
            reward_funcs=_reward,
        )
        self.remove_callback(transformers.PrinterCallback)

    def _roll_out(self, prompts: Sequence[str], trainer: object) -> dict[str, Any]:
        seeds = [int(prompt) for prompt in prompts[:: self.num_generations]]
        self.model.eval()
        played = self._play(self.state.global_step, seeds)
        self.model.train()
        end, self._rows = self._learner.dialect.end, {}
        columns: dict[str, Any] = {"prompt_ids": [], "completion_ids": [], "env_mask": []}
        for each in played:
            shifts = each.shifts if each.reward is not None else ()
            ids = [token for shift in shifts for token in shift.ids] or [end, end]
            mask = [chosen for shift in shifts for chosen in shift.mask] or [0, 0]
            self._rows[tuple(ids)] = _either(shifts, self._rows.get(tuple(ids)))
            columns["prompt_ids"].append(ids[:1])
            columns["completion_ids"].append(ids[1:])
            columns["env_mask"].append(mask[1:])
        # TRL leaves a reward of None out of its group's mean and spread.
        return {**columns, "logprobs": None, "earned": [each.reward for each in played]}

    def _compute_loss(self, model: Any, inputs: dict[str, Any]) -> Any:
        if not (self.beta or self._entropy_bonus_enabled):
            self._teaches = (inputs["advantages"] != 0).tolist()
        try:
            return super()._compute_loss(model, inputs)
        finally:
            self._teaches = None

    def _get_per_token_logps_and_entropies(
        self, model: Any, input_ids: Any, attention_mask: Any, logits_to_keep: int, **_: Any
    ) -> tuple[Any, Any, None]:
        """A row with no advantage has no gradient, and is not put through the model."""
        shifts: list[Tokens] = []
        rows: list[int] = []
        columns: list[int] = []
        for row, (ids, present) in enumerate(zip(input_ids, attention_mask, strict=True)):
            if self._teaches is None or self._teaches[row]:
                own = self._rows[tuple(ids[present.bool()].tolist())]
                mask = [chosen for shift in own for chosen in shift.mask][1:]
                shifts += own
                columns += [column for column, chosen in enumerate(mask) if chosen]
                rows += [row] * sum(mask)
        empty = torch.zeros((len(input_ids), logits_to_keep), device=input_ids.device)
        if not rows:
            return empty.requires_grad_(), empty.detach(), None
        with self.accelerator.autocast():
            scores = score(model, shifts, self._learner.shares, self.temperature)
        where = tuple(torch.tensor(each, device=empty.device) for each in (rows, columns))
        logs, entropies = (empty.index_put(where, torch.cat(x)) for x in zip(*scores, strict=True))
        return logs, entropies, None


def grpo_config(learner: Learner, folder: Path) -> Any:
    settings = learner.settings
    ours = {
        **learner.arguments(folder),
        "max_steps": settings.steps,
        "num_generations": settings.group,
        "per_device_train_batch_size": settings.tasks * settings.group,
        "gradient_accumulation_steps": 1,
        "steps_per_generation": 1,
        "num_iterations": 1,
        "learning_rate": settings.rate,
        "temperature": settings.temperature,
        "shuffle_dataset": False,
        "mask_truncated_completions": False,
        "use_vllm": False,
        "router_aux_loss_coef": 0.0,
        "save_steps": settings.save_every,
        "save_total_limit": 1,
    }
    for key in sorted(ours.keys() & settings.trl.keys() - {"report_to", "bf16", "optim"}):
        raise UsageError(f"trl: {key} follows from Tiltyard's own settings. Leave it out.")
    usual = {"lr_scheduler_type": "constant_with_warmup", "warmup_steps": _WARM_UP_STEPS}
    try:
        return trl.GRPOConfig(**{**usual, "logging_steps": 1, **ours, **settings.trl})
    except (TypeError, ValueError) as error:
        raise UsageError(f"trl: {error}") from None


def _reward(earned: list[float | None], **_: object) -> list[float | None]:
    return earned


def _either(shifts: Sequence[Tokens], twins: Sequence[Tokens] | None) -> Sequence[Tokens]:
    """Two groups may reach the same tokens from forks at different points."""
    return [
        Tokens(shift.ids, [*map(max, shift.mask, twin.mask)])
        for shift, twin in zip(shifts, twins or shifts, strict=True)
    ]
