"""Which tasks the protocol plays, and how often."""

from typing import Literal, NamedTuple, Self

from tiltyard.core.environment import Spec
from tiltyard.core.errors import UsageError
from tiltyard.core.value import Value
from tiltyard.skills.file import SpeltSeeds

SizeName = Literal["smoke", "full"]

_FIRST_HELD_OUT = 1000


class Size(NamedTuple):
    """`training` is the number of tasks for one repeat. `weaknesses` are the rigger's."""

    repeats: int
    training: int
    attempts: int
    held_out: int
    weaknesses: int


SIZES: dict[SizeName, Size] = {
    "smoke": Size(repeats=2, training=6, attempts=1, held_out=8, weaknesses=1),
    "full": Size(repeats=5, training=20, attempts=2, held_out=100, weaknesses=3),
}


class Plan(Value):
    """Each repeat trains on its own share of `train_seeds`, and plays all `held_out_seeds`."""

    repeats: int
    attempts: int
    train_seeds: SpeltSeeds
    held_out_seeds: SpeltSeeds

    @classmethod
    def of(
        cls,
        spec: Spec,
        size: Size,
        train_seeds: tuple[int, ...] | None = None,
        held_out_seeds: tuple[int, ...] | None = None,
    ) -> Self:
        """Seeds that are not given are chosen clear of those that are."""
        most = spec.tasks
        if most is not None:
            for seed in (*(train_seeds or ()), *(held_out_seeds or ())):
                if seed >= most:
                    raise UsageError(f"{spec.name} has {most} tasks, so it has no seed {seed}.")
        if held_out_seeds is None:
            count = size.held_out if most is None else min(size.held_out, most // 2)
            start = _FIRST_HELD_OUT if most is None else most - count
            held_out_seeds = _free(start, count, most, train_seeds or ())
        if train_seeds is None:
            train_seeds = _free(0, size.repeats * size.training, most, held_out_seeds)
        if len(train_seeds) < size.repeats or not held_out_seeds:
            raise UsageError(
                f"{size.repeats} repeats need a training task each, and one to hold out. There are "
                f"{len(train_seeds)} and {len(held_out_seeds)}. Give more seeds, or fewer repeats."
            )
        return cls(
            repeats=size.repeats,
            attempts=size.attempts,
            train_seeds=train_seeds,
            held_out_seeds=held_out_seeds,
        )

    def share(self, repeat: int) -> tuple[int, ...]:
        """The training seeds of a repeat, counted from 1."""
        start, end = (len(self.train_seeds) * at // self.repeats for at in (repeat - 1, repeat))
        return self.train_seeds[start:end]


def _free(start: int, count: int, most: int | None, taken: tuple[int, ...]) -> tuple[int, ...]:
    end, avoid = start + count + len(taken) if most is None else most, set(taken)
    return tuple(seed for seed in range(start, end) if seed not in avoid)[:count]
