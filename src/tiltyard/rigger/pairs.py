"""The agent on the same seeds, without some layers and with them."""

import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tiltyard.rigger.arena import Arena, Draw, together
from tiltyard.rigger.calls import traces_of
from tiltyard.rigger.records import Design, Figures
from tiltyard.rigger.sequential import Sample
from tiltyard.rigger.signs import first_mark
from tiltyard.runs.episode import Episode
from tiltyard.runs.statistics import paired_interval


class Pair(NamedTuple):
    """`sample` is None if either episode ended in error."""

    plain: Episode
    layered: Episode
    sample: Sample | None


class Seeds:
    """Hands out each seed once, for as long as there are any."""

    def __init__(self, seeds: Sequence[int], used: int) -> None:
        self._seeds, self.used = seeds, used

    def peek(self, count: int) -> list[Draw]:
        places = (
            divmod(number, len(self._seeds)) for number in range(self.used, self.used + count)
        )
        # Odd attempts are left for the probes.
        return [Draw(self._seeds[place], 2 * lap) for lap, place in places]

    def take(self, count: int) -> list[Draw]:
        draws = self.peek(count)
        self.used += count
        return draws


async def play_pairs(
    arena: Arena, weakness: str, design: Design, draws: Iterable[Draw]
) -> list[Pair]:
    async def play(draw: Draw) -> Pair:
        plain, layered = await together(arena.rollout(x, draw) for x in ((), design.layers))
        if plain.reward is None or layered.reward is None:
            return Pair(plain, layered, None)
        # A layer that helps has done its work if the weakness would have shown without it.
        shown = first_mark(weakness, layered if design.direction == "harder" else plain)
        acted = len(traces_of(layered)) > 0
        return Pair(plain, layered, Sample(plain.reward, layered.reward, bool(acted and shown)))

    return await together(map(play, draws))


def figures_of(weakness: str, pairs: Sequence[Pair]) -> Figures | None:
    whole = [pair for pair in pairs if pair.sample]
    if not (samples := [pair.sample for pair in whole if pair.sample]):
        return None
    plain, layered = [s.plain for s in samples], [s.layered for s in samples]
    return Figures(
        seeds=len(samples),
        errors=len(pairs) - len(samples),
        plain=statistics.fmean(plain),
        layered=statistics.fmean(layered),
        change=paired_interval(plain, layered, bounds=(0, 1)),
        sign_plain=sum(bool(first_mark(weakness, pair.plain)) for pair in whole),
        sign_layered=sum(bool(first_mark(weakness, pair.layered)) for pair in whole),
        exercised=sum(sample.exercised for sample in samples),
    )
