"""Groups of attempts at one task, and data sets of such groups."""

import asyncio
import os
from collections.abc import Sequence
from typing import Any

import chz
from pydantic import Field
from tinker_cookbook import model_info, renderers, tokenizer_utils
from tinker_cookbook.rl.types import EnvGroupBuilder, RLDataset, RLDatasetBuilder

from tiltyard.core.errors import UsageError
from tiltyard.interop.hosted import HostedEpisode
from tiltyard.interop.offer import Offer
from tiltyard.interop.tinker.tokens import TokenEnv


class _Offer(Offer):
    """
    Attributes:
        images: Needs a model with an image processor, and so is off by default.
        max_trajectory_tokens: End and grade an episode whose prompt has grown so long.
    """

    model_name: str
    renderer_name: str | None = None
    group_size: int = Field(default=4, ge=1)
    images: bool = False
    max_trajectory_tokens: int | None = Field(default=None, ge=1)


class TiltyardGroupBuilder(EnvGroupBuilder):
    """`group_size` attempts at one seed. It can be pickled, for a pool of workers."""

    def __init__(self, env: str | os.PathLike[str], seed: int, **settings: object) -> None:
        self._offer = _Offer.of(env, settings)
        self._seed, self._name = self._offer.check_seed(seed), self._offer.make().spec.name
        self._episodes: list[HostedEpisode] = []

    async def make_envs(self) -> Sequence[TokenEnv]:
        """They hold nothing yet: to retry one attempt, the cookbook asks for a whole group."""
        offer, renderer = self._offer, await asyncio.to_thread(_renderer, self._offer)
        agent = f"tinker:{offer.model_name}"
        episodes = [HostedEpisode(offer, self._seed, agent) for _ in range(offer.group_size)]
        self._episodes += episodes
        return [TokenEnv(each, renderer, offer.max_trajectory_tokens) for each in episodes]

    async def compute_group_rewards(
        self, trajectory_group: Sequence[object], env_group: Sequence[TokenEnv]
    ) -> list[tuple[float, dict[str, float]]]:
        """Grades those that the cookbook stopped at a limit of its own."""
        grades = await asyncio.gather(*(env.episode.grade() for env in env_group))
        return [
            (
                0.0 if env.has_paid else grade.reward,
                {f"met/{r.id}": r.earned / r.weight for r in grade.requirements},
            )
            for env, grade in zip(env_group, grades, strict=True)
        ]

    async def cleanup(self) -> None:
        episodes, self._episodes = self._episodes, []
        await asyncio.gather(*(episode.close() for episode in episodes))

    def logging_tags(self) -> list[str]:
        return [self._name]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_episodes": []}


class _Dataset(RLDataset):
    def __init__(self, offer: _Offer, batch_size: int) -> None:
        self.tasks, self._batch_size = offer.tasks(), batch_size
        self._settings = offer.model_dump(exclude_unset=True, exclude={"seeds", "split"})

    def get_batch(self, index: int) -> Sequence[TiltyardGroupBuilder]:
        batch = self.tasks[index * self._batch_size : (index + 1) * self._batch_size]
        return [TiltyardGroupBuilder(seed=seed, **self._settings) for seed, _ in batch]

    def __len__(self) -> int:
        return -(-len(self.tasks) // self._batch_size)


@chz.chz
class TiltyardDatasetBuilder(RLDatasetBuilder):
    """For `train.Config.dataset_builder`. `settings` are those that every adapter takes."""

    env: str
    model_name: str
    renderer_name: str | None = None
    batch_size: int = 8
    group_size: int = 4
    seeds: str | None = None
    split: str | None = None
    held_out_seeds: str | None = None
    held_out_split: str | None = None
    settings: dict[str, Any] = chz.field(default_factory=dict)

    async def __call__(self) -> tuple[_Dataset, _Dataset | None]:
        if self.batch_size < 1:
            raise UsageError(f"batch_size must be at least 1, not {self.batch_size}.")
        train = self._dataset(self.seeds, self.split, self.group_size)
        if self.held_out_seeds is None and self.held_out_split is None:
            return train, None
        held_out = self._dataset(self.held_out_seeds, self.held_out_split, 1)
        trained = {name: seed for seed, name in train.tasks}
        for seed, name in held_out.tasks:
            if name in trained:
                raise UsageError(
                    f"The held-out seed {seed} and the training seed {trained[name]} are one task."
                )
        return train, held_out

    def _dataset(self, seeds: str | None, split: str | None, group_size: int) -> _Dataset:
        own = {"seeds": seeds, "split": split, "group_size": group_size}
        own |= {"model_name": self.model_name, "renderer_name": self.renderer_name}
        for name in own.keys() & self.settings.keys():
            raise UsageError(f"Give {name} to the builder itself, and not in its settings.")
        return _Dataset(_Offer.of(self.env, {**self.settings, **own}), self.batch_size)


def _renderer(offer: _Offer) -> Any:
    model, processor = offer.model_name, None
    if offer.images:
        from tinker_cookbook.image_processing_utils import get_image_processor

        processor = get_image_processor(model)
    name = offer.renderer_name or model_info.get_recommended_renderer_name(model)
    return renderers.get_renderer(name, tokenizer_utils.get_tokenizer(model), processor, model)
