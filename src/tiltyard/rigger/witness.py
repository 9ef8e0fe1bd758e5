"""Shows that a task can still be solved in full under its layers."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tiltyard.audit.actions import Replay
from tiltyard.rigger.arena import Arena, Layers
from tiltyard.rigger.calls import calls_of
from tiltyard.runs.episode import Episode

_TOLERANCE = 1e-9
_TIMING = re.compile(r"\[It is |Message M-|Waited ")


class Testimony(NamedTuple):
    """With neither a witness nor a doubt, nothing is known to solve the seed without layers."""

    witness: str | None = None
    doubt: str | None = None
    episodes: tuple[Episode, ...] = ()


async def full_reward(arena: Arena, seed: int) -> float:
    """1, unless the best known solution is a partial one."""
    if arena.spec.reference != "partial" or not arena.has_reference:
        return 1
    return (await arena.reference((), seed)).reward or 1


def earns(episode: Episode, reward: float) -> bool:
    return episode.reward is not None and episode.reward >= reward - _TOLERANCE


async def testify(
    arena: Arena,
    layers: Layers,
    seed: int,
    layered: Iterable[Episode] = (),
    plain: Iterable[Episode] = (),
) -> Testimony:
    """`layered` and `plain` are the agent's own episodes on the seed."""
    full = await full_reward(arena, seed)
    if any(earns(episode, full) for episode in layered):
        return Testimony("a rollout")
    tried, plans = [], list(plain)
    if arena.has_reference:
        tried.append(await arena.reference(layers, seed))
        if earns(tried[0], full):
            return Testimony("the reference", episodes=tuple(tried))
        plans.insert(0, await arena.reference((), seed))
    if (plan := next((episode for episode in plans if earns(episode, full)), None)) is None:
        return Testimony(episodes=tuple(tried))
    actions = [call.action for call in calls_of(plan)]
    name, steps = f"plan of {plan.run}.{plan.attempt}", 6 * len(actions) + 20
    tried.append(replay := await arena.script(name, Replay(actions), layers, seed, steps))
    if not earns(replay, full):
        earned = " and ".join(_result(episode) for episode in tried)
        return Testimony(doubt=f"On seed {seed}, known solutions {earned}.", episodes=tuple(tried))
    if hidden := _withheld(plan, replay):
        doubt = (
            f"On seed {seed}, only a blind replay does, and this is no longer shown: {hidden:.200}"
        )
        return Testimony(doubt=doubt, episodes=tuple(tried))
    return Testimony("a plan", episodes=tuple(tried))


def _result(episode: Episode) -> str:
    return (
        f"failed ({episode.error.message:.200})"
        if episode.error
        else f"earned {episode.reward:.2f}"
    )


def _withheld(plan: Episode, replay: Episode) -> str | None:
    """A replay needs no information, so it proves something only if every line is still shown."""
    shown = "\n".join(step.observation.text for step in replay.trajectory)
    lines = (line for step in plan.trajectory for line in step.observation.text.splitlines())
    told = (line for line in dict.fromkeys(lines) if not _TIMING.match(line))
    return next((line for line in told if line not in shown), None)
