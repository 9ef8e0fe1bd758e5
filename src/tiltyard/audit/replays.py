"""Plays a seed's mutants, each from the last snapshot before it differs."""

import asyncio
import functools
from collections.abc import Sequence

from tiltyard.audit.actions import Replay
from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.mutants import Mutant
from tiltyard.core.interaction import Action
from tiltyard.core.snapshot import Snapshot


class Replays:
    def __init__(self, bench: Bench, reference: Played) -> None:
        self._bench, self._reference = bench, reference
        self._snapshots: dict[int, Snapshot] = {}
        self._is_whole: dict[int, asyncio.Future[bool]] = {}

    async def begin(self) -> bool:
        """Whether the actions earn the same again. If not, a mutant's failure proves nothing."""
        actions = self._reference.actions
        # Steps in the workspace cost a process. A few calls of other tools cost next to nothing.
        steps = {n + 1 for n, a in enumerate(actions) if a.name in ("bash", "view", "run_tests")}
        steps = {n for n in steps if n + 1 not in steps} | {len(actions) - 1}
        keep = (
            sorted(steps - {0, len(actions)})[-16:] if self._bench.spec.restore == "exact" else []
        )
        agent = functools.partial(Replay, actions)
        played = await self._bench.play(self._reference.seed, "replay", agent, keep=keep)
        self._snapshots = played.snapshots
        return self._keeps_all(played)

    async def play(self, mutant: Mutant, unbroken: set[str]) -> Played:
        actions, name = mutant.actions(self._reference.actions), f"mutant: {mutant}"
        step = max((n for n in self._snapshots if n <= mutant.start), default=0)
        played = await self._from(step, name, actions)
        if step and any(r.id in unbroken for r in played.failed):
            if step not in self._is_whole:
                self._is_whole[step] = asyncio.ensure_future(self._check(step))
            if not await self._is_whole[step]:
                return await self._from(0, name, actions)
        return played

    async def _check(self, step: int) -> bool:
        """A snapshot lacks /tmp and running processes, and the loss alone may fail something."""
        return self._keeps_all(await self._from(step, "replay", self._reference.actions))

    async def _from(self, step: int, name: str, actions: Sequence[Action]) -> Played:
        agent, start = functools.partial(Replay, actions[step:]), self._snapshots.get(step)
        return await self._bench.play(self._reference.seed, name, agent, start=start)

    def _keeps_all(self, played: Played) -> bool:
        lost = {r.id for r in played.failed} - {r.id for r in self._reference.failed}
        return played.grade is not None and not lost
