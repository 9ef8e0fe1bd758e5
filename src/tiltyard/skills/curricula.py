"""The tasks that a curriculum has seen, or would bring into training."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from tiltyard.core.seeds import read_seeds
from tiltyard.layers import Link, Mix, Setup
from tiltyard.layers.layer import Layer


def seeds_made_on(about: Mapping[str, object]) -> tuple[int, ...] | None:
    """Those that a curriculum's file names under `about`, if it does."""
    with contextlib.suppress(ValueError):
        return read_seeds(about.get("seeds"))
    return None


def seeds_brought_in(
    layers: Iterable[Layer],
    seeds: Sequence[int],
    is_same: Callable[[str], bool],
    within: bool = True,
) -> Iterator[int]:
    """A Setup may start from another task, and a Link may lead to one of the same environment."""
    for layer in layers:
        if isinstance(layer, Setup) and within and layer.seed is not None:
            yield layer.seed
        elif isinstance(layer, Mix):
            for choice in layer.choices:
                yield from seeds_brought_in(choice.layers, seeds, is_same, within)
        elif isinstance(layer, Link):
            linked, same = [seed + layer.seed_offset for seed in seeds], is_same(layer.environment)
            yield from linked if same else ()
            yield from seeds_brought_in(layer.layers, linked, is_same, same)
