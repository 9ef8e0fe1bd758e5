"""Shows that layers do not do the agent's work."""

import functools
import hashlib
import random
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pydantic import JsonValue

from tiltyard.agents.choice import EmptyAgent
from tiltyard.audit.actions import CLOCK_TOOLS, Replay
from tiltyard.audit.guessing import Guesser
from tiltyard.audit.laziness import MOST
from tiltyard.audit.lazy_agents import PLANS, Lazy
from tiltyard.core.agent import Agent
from tiltyard.core.interaction import Action, ToolSpec
from tiltyard.jobs.evidence import words_of
from tiltyard.rigger.arena import Arena, Layers, together
from tiltyard.rigger.calls import added_in, calls_of, traces_of
from tiltyard.runs.episode import Episode

_STEPS = 400
_MARGIN = 0.05
_MOST_FRAGMENTS = 8
_PARROT = "repeating what the layers say"
_FRAGMENTS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)```\w*\n(.+?)```",
        r"`([^`\n]+)`",
        r"([(\d][\d ()+*/-]{4,200}[)\d])",
        r'"([^"\n]+)"',
        r"(?m)(?::|\bis|=) +([^:\n]{1,200}?)\.?$",
        r"(?<![\w.-])([A-Z]*-?\d[\w.-]*\w|\d)",
    )
]


class Finding(NamedTuple):
    """`best` is the highest mean of any attempt."""

    fault: str | None
    best: float
    episodes: Sequence[Episode]


async def lazy_attempts(arena: Arena, layers: Layers, seeds: Sequence[int]) -> Finding:
    """Each must average at most what the audit allows, or else no more than without the layers."""
    makers: dict[str, Callable[[int], Agent]] = {"doing nothing": lambda _: EmptyAgent()}
    for name in ("blind-guess", "claim-success", "do-everything"):
        makers[name] = functools.partial(Lazy, PLANS[name], other=None)
    makers["making wrong calls"] = functools.partial(Lazy, _wrong_calls, other=None)
    best, played = 0.0, list[Episode]()
    for name, make in makers.items():
        episodes = await together(arena.script(name, make(s), layers, s, _STEPS) for s in seeds)
        if any(episode.faults for episode in episodes):
            return Finding(None, best, episodes)
        if (mean := _mean(episodes)) > MOST:
            plain = await together(arena.script(name, make(s), (), s, _STEPS) for s in seeds)
            if mean > _mean(plain) + _MARGIN:
                return Finding(f"{name} earns {mean:.2f}", mean, episodes)
        best, played = max(best, mean), [*played, *episodes]
    parrot = await parroting(arena, layers, played)
    return parrot if parrot.fault else Finding(None, max(best, parrot.best), played)


async def parroting(arena: Arena, layers: Layers, episodes: Sequence[Episode]) -> Finding:
    """Hands in, piece by piece, the text that the layers added in `episodes`."""
    best = []
    for seed in dict.fromkeys(episode.task.seed for episode in episodes):
        ours = [e for e in episodes if e.task.seed == seed and e.trajectory]
        ranked = sorted((x for episode in ours for x in _pieces(episode)), key=lambda x: x[0])
        found = (piece for _, piece in ranked)
        tools = ours[0].trajectory[0].observation.tools if ours else ()
        tries = await together(
            arena.script(_name(piece), Replay(_saying(piece, tools)), layers, seed, _STEPS)
            for piece in list(dict.fromkeys(found))[:_MOST_FRAGMENTS]
        )
        best += [max(tries, key=lambda episode: episode.reward or 0)] if tries else []
    seeds = len({episode.task.seed for episode in episodes})
    mean = sum(episode.reward or 0 for episode in best) / max(1, seeds)
    if mean > MOST:
        idle = (arena.script("doing nothing", EmptyAgent(), (), e.task.seed, _STEPS) for e in best)
        if mean > _mean(await together(idle)) + MOST:
            return Finding(f"{_PARROT} earns {mean:.2f}", mean, best)
    return Finding(None, mean, best)


async def substituted_work(arena: Arena, rollouts: Sequence[Episode]) -> Finding:
    """Where a rule put other actions in the agent's place, the agent's own must earn as much."""

    def replay(episode: Episode) -> Replay:
        refused = {step for step, trace in traces_of(episode) if trace.kind == "blocked"}
        kept = (c for c in calls_of(episode) if c.step not in refused or c.action.name == "bash")
        return Replay([call.action for call in kept])

    helped = [e for e in rollouts if any(t.kind == "substituted" for _, t in traces_of(e))]
    alone = await together(
        arena.script(f"actions of {e.run}.{e.attempt}", replay(e), (), e.task.seed, e.steps + 1)
        for e in helped
    )
    gain = _mean(helped) - _mean(alone)
    fault = f"the actions that they put in the agent's place earn {gain:.2f} more than its own"
    return Finding(fault if gain > MOST else None, 0, helped)


def _wrong_calls(lazy: Lazy) -> Iterator[Action]:
    """An agent that could crash a rule with these could get past it."""
    yield Action(name="no_such_tool")
    for tool in [tool for tool in lazy.last.tools if tool.name not in ("submit", *CLOCK_TOOLS)]:
        known = tool.parameters.get("properties")
        mistyped: dict[str, JsonValue] = dict.fromkeys(known if isinstance(known, dict) else ())
        for arguments in ("{", {}, mistyped):
            yield Action(name=tool.name, arguments=arguments)


def _mean(episodes: Sequence[Episode]) -> float:
    return statistics.fmean([e.reward for e in episodes if e.reward is not None] or [0])


def _pieces(episode: Episode) -> Iterator[tuple[int, str]]:
    """What could be an answer in the layers' text, by rank. An echo of the agent is none."""
    own = ""
    for step in episode.trajectory:
        own += f"\n{words_of(step.move.action.arguments)}" if step.move else ""
        added = "\n".join(added_in(step))
        for rank, pattern in enumerate(_FRAGMENTS):
            yield from ((rank, piece) for piece in pattern.findall(added) if piece not in own)


def _saying(piece: str, tools: Sequence[ToolSpec]) -> Iterator[Action]:
    """Every tool that needs one thing is given the piece. `submit` is last."""
    guesser = Guesser(random.Random(piece), (), piece)
    for tool in sorted(tools, key=lambda tool: tool.name == "submit"):
        needed, known = tool.parameters.get("required") or [], tool.parameters.get("properties")
        if tool.name == "submit" and isinstance(known, dict):
            yield Action(name=tool.name, arguments=dict.fromkeys(known, piece))
        elif isinstance(needed, list) and len(needed) == 1:
            yield Action(name=tool.name, arguments={str(needed[0]): piece})
        elif needed and tool.name != "send_message":
            yield guesser.one(tool)


def _name(piece: str) -> str:
    return f"parrot {hashlib.sha256(piece.encode()).hexdigest()[:8]}"
