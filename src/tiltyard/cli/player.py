"""An episode that someone plays by hand, recorded like any other."""

import contextlib
import json
import mimetypes
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from tiltyard.cli.episodes import as_document
from tiltyard.cli.output import note
from tiltyard.cli.play_reply import Reply, show_reply
from tiltyard.core.blocking import on_own_thread
from tiltyard.core.interaction import Action, Image, Observation, Task, ToolSpec
from tiltyard.core.value import Value
from tiltyard.lookup import Recipe
from tiltyard.runs.driven import DrivenEpisode
from tiltyard.runs.episode import Budget
from tiltyard.runs.runner import Runner
from tiltyard.runs.store import WritableStore


class Seat(Value):
    recipe: Recipe
    task: Task
    out: Path
    player: str
    budget: Budget = Budget(steps=None)


class Player:
    def __init__(self, episode: DrivenEpisode, store: Path) -> None:
        self._episode, self._store = episode, store
        self._tools: tuple[ToolSpec, ...] = ()
        self.id = episode.rollout.episode.id

    async def begin(self) -> Reply:
        return {"id": self.id, "tools": [], **self._reply(await self._episode.begin())}

    async def act(self, tool: str, arguments: str) -> Reply:
        """`arguments` is a JSON object, or for short the value of the tool's first parameter."""
        action = Action(name=tool, arguments=self._parse(tool, arguments.strip()))
        return self._reply(await self._episode.step(action))

    async def finish(self) -> Reply:
        return {**as_document(await self._episode.finish()), "store": str(self._store)}

    def _parse(self, tool: str, text: str) -> dict[str, Any] | str:
        with contextlib.suppress(ValueError):
            if isinstance(parsed := json.loads(text or "{}"), dict):
                return parsed
        spec = next((spec for spec in self._tools if spec.name == tool), None)
        names = spec and spec.parameters.get("properties")
        if isinstance(names, dict) and names and not text.startswith(("{", "[", '"')):
            return {next(iter(names)): text}
        return text

    def _reply(self, observation: Observation) -> Reply:
        reply = {
            "text": observation.text,
            "done": observation.done,
            "is_error": observation.is_error,
            "new_shift": observation.new_shift,
            "images": [
                self._save(number, part)
                for number, part in enumerate(observation.parts)
                if isinstance(part, Image)
            ],
        }
        if observation.new_shift or observation.tools not in ((), self._tools):
            self._tools = observation.tools or self._tools
            reply["tools"] = [spec.model_dump() for spec in self._tools]
        return reply

    def _save(self, number: int, image: Image) -> str:
        suffix = mimetypes.guess_extension(image.media_type) or ""
        step = self._episode.rollout.episode.steps
        path = self._store / "images" / f"{self.id}-{step}-{number}{suffix}"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(image.data)
        return str(path)


@contextlib.asynccontextmanager
async def open_episode(seat: Seat) -> AsyncIterator[DrivenEpisode]:
    make = seat.recipe.factory()
    run = seat.recipe.run(seat.player, {}, seat.budget, seat.task.briefing)
    with WritableStore(seat.out.absolute()) as store:
        store.add_run(run)
        episode = DrivenEpisode(Runner(store, run, make).open(seat.task.seed)[0])
        try:
            yield episode
        finally:
            await episode.close()


@contextlib.asynccontextmanager
async def take_seat(seat: Seat) -> AsyncIterator[Player]:
    async with open_episode(seat) as episode:
        yield Player(episode, seat.out.absolute())


async def play_at_prompt(seat: Seat) -> Reply:
    async with take_seat(seat) as player:
        reply = await player.begin()
        note(show_reply(reply))
        note("\nType a tool and its JSON, or its first argument: bash ls. Ctrl-D ends the episode.")
        while not reply["done"] and (line := await _prompt()) is not None:
            if line.strip():
                tool, _, arguments = line.strip().partition(" ")
                reply = await player.act(tool, arguments)
                note(show_reply(reply))
        note("Grading...")
        return await player.finish()


async def _prompt() -> str | None:
    try:
        return await on_own_thread(lambda: input("\n> "))
    except EOFError:
        return None
