"""Plays a task here, to learn what its export must hold: the opening, the shifts, the solution."""

import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field

from tiltyard.core.agent import Move
from tiltyard.core.environment import Environment, HasReference
from tiltyard.core.errors import InfrastructureError
from tiltyard.core.interaction import Action, Observation, Task, ToolSpec
from tiltyard.core.snapshot import Snapshot
from tiltyard.interop.harbor_export.plan import drive
from tiltyard.interop.harbor_export.refusals import refuse
from tiltyard.interop.harbor_export.world.seat import BRIEFING, END_SHIFT, SHIFT_TRIES
from tiltyard.runs.driven import DrivenEpisode
from tiltyard.sandbox.backends import Opener, opening_for_agents
from tiltyard.sandbox.config import SandboxConfig
from tiltyard.sandbox.protocol import Sandbox

_MOST_STEPS = 20_000
_MOST_SHIFTS = 100
_PATIENCE = 3600


@dataclass
class Rehearsal:
    """
    Attributes:
        solution: The reference's actions in each shift. It is empty if there is no reference.
        reward: What they earned. A project's are not graded, as that may take an hour.
        tools: The name of every tool that was on offer at some time.
    """

    task: Task
    opening: Observation = field(default_factory=Observation)
    sandbox: SandboxConfig | None = None
    shifts: int = 1
    solution: list[list[Action]] = field(default_factory=list)
    reward: float | None = None
    tools: set[str] = field(default_factory=set)


async def rehearse(
    make: Callable[[], Environment], task: Task, check: Callable[[SandboxConfig], None]
) -> Rehearsal:
    """`check` is given the agent's sandbox before that is opened."""
    found = Rehearsal(task)
    async with _begun(make(), found, check) as episode:
        environment = episode.rollout.environment
        found.opening = episode.rollout.observation
        if found.opening.offers(BRIEFING.name):
            raise refuse(environment.spec.name, f"the export needs the tool name {BRIEFING.name}")
        if isinstance(environment, HasReference) and environment.spec.reference != "none":
            await _solve(episode, environment, found)
    if found.opening.offers(END_SHIFT.name):
        async with _begun(make(), found, check) as episode:
            found.shifts = await _count_shifts(episode)
    found.shifts = max(found.shifts, len(found.solution))
    return found


@contextlib.asynccontextmanager
async def _begun(
    environment: Environment, found: Rehearsal, check: Callable[[SandboxConfig], None]
) -> AsyncIterator[DrivenEpisode]:
    opened: list[Sandbox] = []

    def watched(usual: Opener) -> Opener:
        async def open_one(config: SandboxConfig, snapshot: Snapshot | None) -> Sandbox:
            check(config)
            if opened and await _is_open(opened[-1]):
                why = "it has two workspaces at once, as a link of two jobs or projects does"
                raise refuse(environment.spec.name, why)
            found.sandbox = config
            opened.append(await usual(config, snapshot))
            return opened[-1]

        return open_one

    episode = drive(environment, found.task)
    with opening_for_agents(watched):
        try:
            found.tools |= {tool.name for tool in (await episode.begin()).tools}
            yield episode
        finally:
            await episode.close()


async def _is_open(sandbox: Sandbox) -> bool:
    try:
        await sandbox.run(["true"])
    except InfrastructureError:
        return False
    return True


async def _solve(episode: DrivenEpisode, environment: HasReference, found: Rehearsal) -> None:
    spec, seen = episode.rollout.environment.spec, found.opening
    agent, found.solution = environment.reference(), [[]]
    while not seen.done:
        if episode.rollout.episode.steps == _MOST_STEPS:
            raise refuse(spec.name, f"its reference is still at work after {_MOST_STEPS:,} steps")
        chosen = await agent.act(seen)
        action = chosen.action if isinstance(chosen, Move) else chosen
        offered, seen = seen.tools, await episode.step(action)
        found.solution[-1].append(_patient(action, offered, seen))
        found.tools |= {tool.name for tool in seen.tools}
        if seen.new_shift:
            found.solution.append([])
    if spec.kind != "project":
        finished = await episode.finish()
        if finished.error:
            raise InfrastructureError(f"{spec.name} could not be graded: {finished.error.message}")
        found.reward = finished.reward


def _patient(action: Action, offered: Sequence[ToolSpec], result: Observation) -> Action:
    """A command that ended in time here must not be killed because a machine there is busy."""
    bash = next((tool for tool in offered if tool.name == action.name == "bash"), None)
    has_limit = bash and "timeout_seconds" in str(bash.parameters)
    if not has_limit or isinstance(action.arguments, str) or "[timed out" in result.text:
        return action
    return Action(name="bash", arguments={"timeout_seconds": _PATIENCE, **action.arguments})


async def _count_shifts(episode: DrivenEpisode) -> int:
    shifts, refused = 1, 0
    while refused < SHIFT_TRIES and shifts < _MOST_SHIFTS and not episode.rollout.observation.done:
        seen = await episode.step(END_SHIFT)
        shifts, refused = (shifts + 1, 0) if seen.new_shift else (shifts, refused + 1)
    return shifts
