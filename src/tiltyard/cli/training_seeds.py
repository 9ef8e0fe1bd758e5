"""The seeds that training on a curriculum would meet."""

from collections.abc import Sequence
from pathlib import Path

from tiltyard.core.errors import UsageError
from tiltyard.core.seeds import spell_seeds
from tiltyard.layer_files import about_layers, load_layers
from tiltyard.lookup import Recipe, locate
from tiltyard.skills.curricula import seeds_brought_in, seeds_made_on


def training_seeds(
    recipe: Recipe, seeds: Sequence[int], held_out: Sequence[int], curriculum: Path | None
) -> list[int]:
    """`seeds`, and those that the curriculum was made on or leads to. None may be held out."""

    def is_same(other: str) -> bool:
        return locate(other) == locate(recipe.env)

    if curriculum is None:
        return list(seeds)
    brought = seeds_brought_in(load_layers(curriculum), seeds, is_same)
    further = [*(seeds_made_on(about_layers(curriculum)) or ()), *brought]
    if tasks := recipe.factory()().spec.tasks:
        further = [seed % tasks for seed in further]  # as a Link wraps them
    if shared := sorted(set(further) & set(held_out)):
        raise UsageError(
            f"{curriculum} was made on, or leads to, the held-out seeds {spell_seeds(shared)}. "
            "Choose other --held-out-seeds."
        )
    return list(dict.fromkeys([*seeds, *further]))
