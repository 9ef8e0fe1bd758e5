"""A benchmark's official splits, as seeds."""

import random
from collections.abc import Sequence

from tiltyard.core.environment import Environment, splits_of
from tiltyard.core.errors import UsageError, suggest


def seeds_in(environment: Environment, split: str) -> tuple[int, ...]:
    spec = environment.spec
    of_seed = [splits_of(environment, seed) for seed in range(spec.tasks or 0)]
    if seeds := tuple(seed for seed, splits in enumerate(of_seed) if split in splits):
        return seeds
    present = {name for splits in of_seed for name in splits}
    if split in spec.splits:
        raise UsageError(
            f"The data of {spec.name} holds no task of the split {split!r}. "
            f"Its splits are: {', '.join(sorted(present)) or 'none'}."
        )
    raise UsageError(f"{spec.name} has no split {split!r}. {suggest(split, present)}")


def check_within(seeds: Sequence[int], pool: Sequence[int], split: str) -> None:
    if outside := sorted(set(seeds) - set(pool)):
        raise UsageError(
            f"The seed {outside[0]} is not in the split {split!r}, whose first is {pool[0]}."
        )


def sample(seeds: Sequence[int], count: int) -> tuple[int, ...]:
    """The same ones every time, and from all over, since a split is often sorted by kind."""
    return tuple(sorted(seeds, key=lambda seed: random.Random(seed).random())[:count])


def sides(
    environment: Environment, train_split: str | None, held_out_split: str | None
) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """The seeds to train on and to hold out. A side with no split gets all that the other left."""
    if not (train_split or held_out_split):
        return None
    train = seeds_in(environment, train_split) if train_split else ()
    held_out = seeds_in(environment, held_out_split) if held_out_split else ()
    if set(train) & set(held_out):
        raise UsageError(f"The splits {train_split!r} and {held_out_split!r} share tasks.")
    rest = tuple(sorted(set(range(environment.spec.tasks or 0)) - {*train, *held_out}))
    if not (rest or (train and held_out)):
        whole = train_split or held_out_split
        raise UsageError(
            f"Every task is in the split {whole!r}, so none is left for the other side."
        )
    return train or rest, held_out or rest
