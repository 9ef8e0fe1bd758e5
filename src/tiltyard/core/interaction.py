"""What passes between an agent and an environment."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue

from tiltyard.core.value import Value

Ending = Literal["submitted", "terminal", "out_of_budget"]


class Task(Value):
    """Which instance of an environment to play."""

    seed: int = 0
    id: str | None = None
    split: str | None = None
    briefing: str = "request"

    @classmethod
    def of(cls, task: "Self | int") -> Self:
        return cls(seed=task) if isinstance(task, int) else task


class Action(Value):
    """One tool call. `arguments` is a string only when a model wrote no JSON object."""

    name: str
    arguments: dict[str, JsonValue] | str = {}


class Text(Value):
    type: Literal["text"] = "text"
    text: str


class Image(Value):
    type: Literal["image"] = "image"
    data: bytes = Field(repr=False)
    media_type: str = "image/png"


Part = Annotated[Text | Image, Field(discriminator="type")]


class ToolSpec(Value):
    """A tool as the agent sees it. `parameters` is a JSON Schema."""

    name: str
    description: str
    parameters: dict[str, JsonValue]


class Observation(Value):
    """What the agent sees after a reset or an action."""

    parts: tuple[Part, ...] = ()
    tools: tuple[ToolSpec, ...] = ()
    is_error: bool = False
    new_shift: bool = False
    ending: Ending | None = None

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.parts if isinstance(part, Text))

    @property
    def done(self) -> bool:
        return self.ending is not None

    def offers(self, tool: str) -> bool:
        return any(spec.name == tool for spec in self.tools)

    def with_text(self, text: str) -> Self:
        """A copy with `text` in place of all its text. Images stay."""
        images = (part for part in self.parts if isinstance(part, Image))
        return self.model_copy(update={"parts": (Text(text=text), *images)})

    def with_note(self, text: str) -> Self:
        """A copy with `text` as one more part."""
        return self.model_copy(update={"parts": (*self.parts, Text(text=text))})
