"""ALFWorld's text games as an environment."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

import tiltyard
from tiltyard import Action, Listed, Need, Observation, Snapshot, Text, UsageError
from tiltyard.drivers.alfworld.engine import Game, Turn
from tiltyard.drivers.alfworld.games import DOWNLOAD, SPLITS, has_games, list_games, usual_folder

STEP_LIMIT = 50
_INSTALL = "pip install 'tiltyard[alfworld]' (it compiles a planner, with make and a C++ compiler)"
_RULES = (
    "Play by typing one command at a time. The game ends as soon as the task is done, or after "
    "{limit} commands. Commands have these forms: {forms}."
)


class ALFWorld(tiltyard.Driver[Path]):
    spec = tiltyard.Spec(
        name="alfworld",
        kind="driver",
        description="ALFWorld: do household tasks in a text game.",
        capabilities=("planning-ahead", "stateful-tool-use"),
        splits=SPLITS,
        reference="full",
        restore="replay",
    )

    def __init__(self, data: Path | None = None) -> None:
        for need in _packages():
            if not need.ok:
                raise UsageError(f"alfworld needs the package {need.name}. {need.detail}")
        if data is None and not (need := _games(None)).ok:
            raise UsageError(need.detail)
        super().__init__(data or usual_folder())
        self._tools = tiltyard.Toolbox([self.command, self.submit])
        self._game: Game | None = None
        self._turn = Turn("", [], won=False)
        self._steps = 0
        self._plan: list[str] = []

    @classmethod
    def needs(cls, data: Path | None) -> Sequence[Need]:
        return [*_packages(), _games(data)]

    @classmethod
    def read_tasks(cls, data: Path | None) -> Sequence[Listed[Path]]:
        return list_games(data or usual_folder())

    async def begin(self, task: Path, saved: Snapshot | None) -> Observation:
        self._game, self._steps, self._plan = Game(task), 0, []
        self._turn, templates = await self._game.start()
        rules = _RULES.format(limit=STEP_LIMIT, forms=", ".join(_forms(templates)))
        parts = (Text(text=self._turn.text), Text(text=rules), self._choices())
        return Observation(parts=parts, tools=self._tools.specs)

    async def command(self, text: Annotated[str, Field(max_length=1000)]) -> Observation:
        """Type a command into the game.

        Args:
            text: Such as "go to desk 1". Unless the game admits just these words, nothing happens.
        """
        assert self._game
        self._turn = await self._game.step(text)
        self._steps += 1
        self._plan = self._plan[1:] if self._plan[:1] == [text.strip()] else []
        said = Text(text=self._turn.text)
        if self._turn.won:
            return Observation(parts=(said, Text(text="You won!")), ending="terminal")
        if self._steps >= STEP_LIMIT:
            spent = Text(text=f"You have used your {STEP_LIMIT} commands.")
            return Observation(parts=(said, spent), ending="out_of_budget")
        return Observation(parts=(said, self._choices()))

    def submit(self, note: str = "") -> Observation:
        """Give up. This ends the episode; a game that is won ends by itself."""
        return Observation(parts=(Text(text="You leave the game."),), ending="submitted")

    async def act(self, action: Action) -> Observation:
        return await self._tools.call(action)

    async def score(self) -> tiltyard.Grade:
        won = self._turn.won
        evidence = f"The game is {'won' if won else 'not won'} after {self._steps} commands."
        return tiltyard.Grade.of(
            [tiltyard.Requirement(id="won", earned=float(won), evidence=evidence)],
            details={"commands": self._steps},
        )

    async def free(self) -> None:
        if self._game:
            self._game.close()
        self._game = None

    def reference(self) -> tiltyard.Agent:
        return _Expert(self)

    async def _next_command(self) -> str | None:
        """The plan is kept for as long as it is followed."""
        if self._game and not (self._plan and self._plan[0] in self._turn.commands):
            self._plan = await self._game.plan()
        return self._plan[0] if self._plan else None

    def _choices(self) -> Text:
        return Text(text=f"Admissible commands: {', '.join(self._turn.commands)}")


class _Expert:
    """Upstream's planner, which sees the whole room, and goes on from any state."""

    def __init__(self, environment: ALFWorld) -> None:
        self._environment = environment
        self._tries = 0

    async def act(self, observation: Observation) -> Action:
        self._tries += 1  # A command that a rule blocks never reaches the game's own limit.
        if self._tries <= 4 * STEP_LIMIT and (text := await self._environment._next_command()):
            return Action(name="command", arguments={"text": text})
        return Action(name="submit")


def _forms(templates: Sequence[str]) -> list[str]:
    """Those about an `outer` thing serve movable receptacles, which no game that counts has."""
    usable = (template for template in templates if "{outer" not in template)
    placed = (re.sub(r"\[.*\]|\{r\}", "RECEPTACLE", template) for template in usable)
    return sorted({re.sub(r"\{\w+\}", "OBJECT", template) for template in placed})


def _packages() -> list[Need]:
    return [Need.module(name, _INSTALL) for name in ("alfworld", "textworld", "fast_downward")]


def _games(data: Path | None) -> Need:
    folder = data or usual_folder()
    try:
        if has_games(folder):
            return Need("games", True, f"They are in {folder}.")
    except UsageError as error:
        return Need("games", False, str(error))
    elsewhere = "" if data else " ALFWORLD_DATA can name it too."
    return Need("games", False, f"There is no game in {folder}. {DOWNLOAD}{elsewhere}")
