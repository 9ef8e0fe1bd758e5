"""What two sets of results must share, for a difference between them to be the agent's."""

from pathlib import PurePath
from typing import Self

from pydantic import JsonValue

from tiltyard.core.value import Value
from tiltyard.runs.store import Run


class Terms(Value):
    """`unjudged` is None when nothing was graded."""

    environment: str
    version: str
    briefing: str = "request"
    settings: dict[str, JsonValue] = {}
    unjudged: bool | None = False
    layers: tuple[JsonValue, ...] = ()

    @classmethod
    def of(cls, run: Run, unjudged: bool | None) -> Self:
        return cls(
            environment=run.environment.name,
            # What follows a plus sign tells lists of tasks apart, and tasks are matched by id.
            version=run.environment.version.partition("+")[0],
            briefing=run.briefing,
            settings=run.environment_settings,
            unjudged=unjudged,
            layers=map(_portable, run.layers),
        )

    def grading_difference(self, later: "Terms") -> str | None:
        """Why the rewards are not on one scale, if they are not."""
        if self.environment != later.environment:
            return _change("environment", self.environment, later.environment)
        if self.version != later.version:
            return _change("environment's version", self.version, later.version)
        if {self.unjudged, later.unjudged} == {True, False}:
            was, now = ("unjudged", "judged") if self.unjudged else ("judged", "unjudged")
            return f"the rewards were {was}, and are now {now}"
        for name in sorted({*self.settings, *later.settings}):
            if self.settings.get(name) != later.settings.get(name):
                return _change(name, self.settings.get(name), later.settings.get(name))
        return None

    def condition_difference(self, later: "Terms") -> str | None:
        if self.briefing != later.briefing:
            return _change("briefing", self.briefing, later.briefing)
        if self.layers != later.layers:
            return _change("stack of layers", list(self.layers), list(later.layers))
        return None


def _portable(data: JsonValue) -> JsonValue:
    """A Link names its environment by a whole path, which differs from checkout to checkout."""
    if isinstance(data, list):
        return [_portable(value) for value in data]
    if not isinstance(data, dict):
        return data
    kept = {key: _portable(value) for key, value in data.items()}
    if isinstance(path := kept.get("environment"), str) and PurePath(path).is_absolute():
        kept["environment"] = PurePath(path).name
    return kept


def _change(what: str, was: object, now: object) -> str:
    return f"the {what} was {was!r:.300}, and is now {now!r:.300}"
