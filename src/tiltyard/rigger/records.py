"""What a rig finds and decides, as it is kept in rig.json."""

from typing import Literal

from pydantic import JsonValue

from tiltyard.core.agent import Usage
from tiltyard.core.value import Value
from tiltyard.layers.layer import AnyLayer
from tiltyard.rigger.sequential import Direction
from tiltyard.runs.statistics import Interval

FORMAT = 1


class Example(Value):
    episode: str
    step: int
    what: str


class Weakness(Value):
    """
    Attributes:
        name: That of the sign by which it is told in an episode.
        cost: The mean reward that is lost where the sign shows, over all `out_of` episodes.
        probe: The layers under which alone it showed, if it did not without any.
    """

    name: str
    description: str
    shown_in: int
    out_of: int
    cost: float
    examples: tuple[Example, ...]
    probe: tuple[AnyLayer, ...] = ()


class Design(Value):
    """`unusable` says why there are no layers. `reply` is a model's, whole."""

    layers: tuple[AnyLayer, ...] = ()
    direction: Direction = "harder"
    rationale: str = ""
    unusable: str | None = None
    reply: str | None = None

    def __str__(self) -> str:
        return " + ".join(map(str, self.layers)) or "no layer"


class Figures(Value):
    """Of the same seeds, without the layers and with them. Pairs with an error are left out."""

    seeds: int
    errors: int
    plain: float
    layered: float
    change: Interval | None
    sign_plain: int
    sign_layered: int
    exercised: int


class Verdict(Value):
    """`checks` are those that were passed. `episodes` show the reason."""

    kept: bool
    reason: str
    checks: tuple[str, ...] = ()
    figures: Figures | None = None
    episodes: tuple[str, ...] = ()


class Attempt(Value):
    id: str
    weakness: str
    design: Design
    verdict: Verdict
    held_out: Figures | None = None


class Review(Value):
    """A layer of an earlier round, tested again on this round's agent."""

    id: str
    retired: bool
    reason: str
    figures: Figures | None


class Round(Value):
    """`seeds_used` counts from the first round. `reward` is the mean without layers."""

    number: int
    agent: str
    designer: str
    settings: dict[str, JsonValue] = {}
    finished: bool = False
    seeds_used: int = 0
    reward: float | None = None
    reviews: tuple[Review, ...] = ()
    weaknesses: tuple[Weakness, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    remarks: tuple[str, ...] = ()


class Spent(Value):
    """`scripted` episodes are witnesses and lazy attempts, which use no model."""

    rollouts: int = 0
    errors: int = 0
    scripted: int = 0
    agent: Usage = Usage()
    designer: Usage = Usage()
    money: float = 0

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(**{name: value + getattr(other, name) for name, value in self})


class Rig(Value):
    """`terms` are the settings that cannot change between rounds."""

    format: Literal[1] = 1
    terms: dict[str, JsonValue]
    rounds: tuple[Round, ...] = ()
    spent: Spent = Spent()
    stopped: str | None = None

    @property
    def active(self) -> list[Attempt]:
        retired = {r.id for each in self.rounds for r in each.reviews if r.retired}
        attempts = (attempt for each in self.rounds for attempt in each.attempts)
        return [a for a in attempts if a.verdict.kept and a.id not in retired]
