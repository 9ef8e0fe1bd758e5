"""The designer that needs no model: it tries the stock layers that bear on a weakness."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

from tiltyard.core.errors import UsageError
from tiltyard.layers import Choice, Mix
from tiltyard.rigger.arena import Draw
from tiltyard.rigger.designer import Brief
from tiltyard.rigger.records import Attempt, Design
from tiltyard.rigger.sequential import LEAST_CHANGE, Direction
from tiltyard.rigger.stock_choices import Stack

_PILOT_ROLLOUTS = 8
_ROOM = 0.05
_LEAST_SHARE = 0.2


class _Pilot(NamedTuple):
    stack: Stack
    direction: Direction
    reward: float
    aim: float


class Search:
    name = "search"

    async def design(self, brief: Brief, dropped: Sequence[Attempt]) -> Design | None:
        """The stack that comes nearest its aim as it is, before any that must be thinned out."""
        tried = [attempt.design.layers for attempt in dropped]
        plain, (low, high) = brief.diagnosis.reward, brief.arena.settings.band
        name, choices = brief.weakness.name, brief.diagnosis.choices
        ways: list[tuple[Direction, list[Stack], float]] = []
        if plain > low + _ROOM:
            ways.append(("harder", choices.harder(name), (low + min(plain, high)) / 2))
        if plain < high - _ROOM:
            ways.append(("easier", choices.easier(name), (high + max(plain, low)) / 2))
        for direction, stacks, aim in ways:
            pilots = [await _pilot(brief, stack, direction, aim) for stack in dict.fromkeys(stacks)]
            useful = sorted(filter(None, pilots), key=lambda pilot: abs(pilot.reward - aim))
            for design in (_fitted(pilot, plain, low, high) for pilot in useful):
                if design and design.layers not in tried:
                    return design
        return None


async def _pilot(brief: Brief, stack: Stack, direction: Direction, aim: float) -> _Pilot | None:
    """None if the stack does not move the reward the way that it should."""
    try:
        brief.arena.check(stack)
    except UsageError:
        return None
    plain = brief.diagnosis.plain[:_PILOT_ROLLOUTS]
    layered = await brief.arena.rollouts(stack, [Draw(e.task.seed, e.attempt) for e in plain])
    pairs = zip((e.reward for e in plain), (e.reward for e in layered), strict=True)
    changes = [after - before for before, after in pairs if not (before is None or after is None)]
    change = statistics.fmean(changes) if len(changes) > len(plain) / 2 else 0
    if change * (1 if direction == "easier" else -1) <= LEAST_CHANGE:
        return None
    return _Pilot(stack, direction, min(1, max(0, brief.diagnosis.reward + change)), aim)


def _fitted(pilot: _Pilot, plain: float, low: float, high: float) -> Design | None:
    """A stack that overshoots the band is put on only some of the tasks."""
    said = f"In a pilot it took the reward from {plain:.2f} to about {pilot.reward:.2f}."
    room = (high - low) / 8
    is_harder = pilot.direction == "harder"
    overshoots = pilot.reward < low + room if is_harder else pilot.reward > high - room
    share = round((plain - pilot.aim) / (plain - pilot.reward), 2)
    if overshoots and share < 1:
        share = max(_LEAST_SHARE, share)
        choices = Choice(layers=pilot.stack, weight=share), Choice(weight=round(1 - share, 2))
        return Design(layers=(Mix(choices=choices),), direction=pilot.direction, rationale=said)
    if not low - room <= pilot.reward <= high + room:
        return None
    return Design(layers=pilot.stack, direction=pilot.direction, rationale=said)
