"""Plays the protocol: train, distil, then measure each arm on the held-out tasks."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tiltyard.agents.choice import ChosenAgent
from tiltyard.core.environment import EnvironmentFactory
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.runs.episode import Episode
from tiltyard.runs.runner import Runner, Watcher
from tiltyard.runs.store import Run, WritableStore
from tiltyard.skills.distil import Writing, distil, teaches
from tiltyard.skills.file import read_skills, write_skills
from tiltyard.skills.plan import Plan
from tiltyard.skills.results import ArmName, Played
from tiltyard.skills.retrieval import with_skills


class Ground(NamedTuple):
    """An environment to play in, and the description of a run in it."""

    make: EnvironmentFactory
    run: Run


@dataclass
class Trial:
    """Each run and each skills file has a fixed name, so playing again does what is missing.

    Attributes:
        watch: Gives the watcher for a run, from its name and its number of episodes.
    """

    store: WritableStore
    plan: Plan
    writing: Writing
    agent: ChosenAgent
    concurrency: int
    watch: Callable[[str, int], contextlib.AbstractContextManager[Watcher]]
    tell: Callable[[str], None]

    async def play(self, original: Ground, rigged: Ground | None) -> dict[ArmName, list[Played]]:
        """Each arm's repeats. With no `rigged` ground there is no such arm."""
        grounds: dict[ArmName, Ground] = {"original": original}
        if rigged:
            grounds["rigged"] = rigged
        arms: dict[ArmName, list[Played]] = {"none": [], **{arm: [] for arm in grounds}}
        seeds = self.plan.held_out_seeds
        for repeat in range(1, self.plan.repeats + 1):
            training = await self._learn(grounds, repeat)
            for arm, repeats in arms.items():
                file = None if arm == "none" else self._file(arm, repeat)
                agent = with_skills(self.agent, file) if file else self.agent
                name = f"held-out-{arm}-{repeat}"
                played = Played(
                    held_out=await self._run(name, original, agent, seeds, 1),
                    training=training.get(arm, []),
                    taught=len(_graded_in_all(training)) if file else 0,
                    lessons=len(read_skills(file).lessons) if file else 0,
                )
                repeats.append(played)
        return arms

    async def _learn(
        self, grounds: Mapping[ArmName, Ground], repeat: int
    ) -> dict[ArmName, list[Episode]]:
        # Once one arm has its skills, a retried episode would give the other more to learn from.
        is_settled = any(self._file(arm, repeat).exists() for arm in grounds)
        training = {}
        for arm, ground in grounds.items():
            name, seeds = f"train-{arm}-{repeat}", self.plan.share(repeat)
            if not is_settled:
                await self._run(name, ground, self.agent, seeds, self.plan.attempts)
            training[arm] = list(self.store.episodes(name))
        if not (usable := _graded_in_all(training)):
            failed = (e.error.message for arm in training.values() for e in arm if e.error)
            raise InfrastructureError(
                f"Repeat {repeat} has no training episode to learn from. "
                f"{next(failed, 'Each holds a canary.')}\nTo try again, add --resume."
            )
        for arm, episodes in training.items():
            if not (file := self._file(arm, repeat)).exists():
                equal = [e for e in episodes if (e.task.seed, e.attempt) in usable]
                distilled = await distil(self.store, equal, self.writing)
                write_skills(distilled.skills, file)
                for line in (*distilled.notes, f"Wrote {file}."):
                    self.tell(line)
        return training

    async def _run(
        self, name: str, ground: Ground, agent: ChosenAgent, seeds: Sequence[int], attempts: int
    ) -> list[Episode]:
        run = ground.run.model_copy(update={"id": name, "agent_settings": agent.settings})
        earlier = next((one for one in self.store.runs() if one.id == name), None)
        if earlier is None:
            self.store.add_run(run)
        elif earlier.agent_settings.get("skills") != agent.settings.get("skills"):
            raise UsageError(
                f"The skills of the run {name} have changed since it began. Put the file back, or "
                "begin again with another --out."
            )
        with self.watch(name, len(seeds) * attempts) as watcher:
            runner = Runner(self.store, earlier or run, ground.make, watcher=watcher)
            await runner.play_all(agent.make, seeds, attempts, self.concurrency)
        return list(runner.episodes(seeds, attempts))

    def _file(self, arm: ArmName, repeat: int) -> Path:
        return self.store.folder / f"skills-{arm}-{repeat}.yaml"


def _graded_in_all(training: Mapping[ArmName, Sequence[Episode]]) -> set[tuple[int, int]]:
    """An episode that one arm lost is taken from the other too, so both learn from as many."""
    return set.intersection(
        *({(e.task.seed, e.attempt) for e in arm if teaches(e)} for arm in training.values())
    )
