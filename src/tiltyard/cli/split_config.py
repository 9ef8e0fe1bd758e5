"""The settings that choose training and held-out tasks by a benchmark's splits."""

from tiltyard.core.environment import Environment
from tiltyard.core.splits import check_within, sample, sides
from tiltyard.core.value import Config

_Seeds = tuple[int, ...] | None
_Side = tuple[_Seeds, int | None]  # the seeds that were given, and how many are wanted otherwise


class Splits(Config):
    train_split: str | None = None
    held_out_split: str | None = None

    def choose(self, environment: Environment, train: _Side, held_out: _Side) -> list[_Seeds]:
        """Both sides' seeds. Those that were given stay, and must lie in their split."""
        splits = (self.train_split, self.held_out_split)
        if not (pools := sides(environment, *splits)):
            return [train[0], held_out[0]]
        chosen: list[_Seeds] = []
        for split, pool, (given, count) in zip(splits, pools, (train, held_out), strict=True):
            if given and split:
                check_within(given, pool, split)
            chosen.append(sample(pool, count or len(pool)) if given is None else given)
        return chosen
