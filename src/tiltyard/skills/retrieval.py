"""Gives any agent the relevant lessons at the start of each shift."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from tiltyard.agents.choice import ChosenAgent
from tiltyard.core.agent import Agent, Move, Resumable, Stallable
from tiltyard.core.environment import Environment
from tiltyard.core.interaction import Action, Observation, Text
from tiltyard.skills.file import read_skills
from tiltyard.skills.library import Library

HEADING = "Lessons from earlier tasks. Use those that apply; the request above comes first."


def with_skills(agent: ChosenAgent, file: Path) -> ChosenAgent:
    """Raises `UsageError` if `file` is no skills file."""
    skills = read_skills(file)
    library = Library(skills)

    def make(environment: Environment) -> Agent:
        inner = agent.make(environment)
        return (_ResumableTaught if isinstance(inner, Resumable) else _Taught)(inner, library)

    return agent._replace(make=make, settings={**agent.settings, "skills": skills.digest})


def seeds_learnt(file: Path, environment: str, seeds: Iterable[int]) -> list[int]:
    """Those of `seeds` from which the lessons were drawn."""
    skills = read_skills(file)
    read = skills.seeds if skills.environment == environment else None
    return sorted(set(read or ()).intersection(seeds))


class _Taught:
    def __init__(self, agent: Any, library: Library) -> None:
        self._agent, self._library = agent, library
        self._begun = self._searching = False

    @property
    def outage(self) -> str | None:
        if self._searching:
            return "The lessons were still being retrieved"
        return self._agent.outage if isinstance(self._agent, Stallable) else None

    async def act(self, observation: Observation) -> Action | Move:
        if self._begun and not observation.new_shift:
            return await self._ask(observation)
        began, self._searching = time.monotonic(), True
        if lessons := await self._library.relevant(observation.text):
            told = Text(text="\n".join(["", HEADING, *(f"- {one.text}" for one in lessons)]))
            observation = observation.model_copy(update={"parts": (*observation.parts, told)})
        searched, self._searching, self._begun = time.monotonic() - began, False, True
        chosen = await self._ask(observation)
        if isinstance(chosen, Move):
            return chosen.model_copy(update={"waited_seconds": chosen.waited_seconds + searched})
        # Anything but an action is for the rollout to refuse.
        is_action = isinstance(chosen, Action)
        return Move(action=chosen, waited_seconds=searched) if is_action else chosen

    async def _ask(self, observation: Observation) -> Action | Move:
        chosen: Action | Move = await self._agent.act(observation)
        return chosen


class _ResumableTaught(_Taught):
    def save(self) -> JsonValue:
        return {"begun": self._begun, "agent": self._agent.save()}

    def load(self, memory: Any) -> None:
        self._begun = memory["begun"]
        self._agent.load(memory["agent"])
