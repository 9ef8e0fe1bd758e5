"""A layer as data. `wrap` puts it around an environment."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import BeforeValidator, JsonValue, PlainSerializer

from tiltyard.core.environment import Environment
from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.interaction import Task
from tiltyard.core.value import Config, digest_of
from tiltyard.layers.hooks import Rules, fraction

if TYPE_CHECKING:
    from tiltyard.layers.wrapping import Wrapping

Find = Callable[[str], Environment]

OBJECT = "object"  # the kind of a `Rules` in this process

_KINDS: dict[str, type["Layer"]] = {}


class Layer(Config):
    """`kind` is its key in a layer file."""

    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls) and cls.kind != OBJECT:
            _KINDS.setdefault(cls.kind, cls)

    def wrap(self, inner: "Wrapping", find: Find) -> "Wrapping":
        """`find` makes an environment from its name or path."""
        raise NotImplementedError

    def as_data(self) -> dict[str, JsonValue]:
        return {self.kind: self.model_dump(mode="json", exclude_defaults=True)}

    @functools.cached_property
    def digest(self) -> str:
        return digest_of(self.as_data())

    def draw(self, task: Task) -> float:
        """From 0 up to 1. It goes by a task's id, so that reordering cases changes no luck."""
        return fraction(f"{self.digest} {task.id or task.seed}")

    def __str__(self) -> str:
        settings = self.model_dump(mode="json", exclude_defaults=True).items()
        return f"{self.kind}({', '.join(f'{key}={value!r:.60}' for key, value in settings)})"


def as_layer(given: object) -> Layer:
    """From a layer, trusted `Rules`, or an entry of a layer file."""
    if isinstance(given, Layer):
        return given
    if isinstance(given, Rules) or (isinstance(given, type) and issubclass(given, Rules)):
        from tiltyard.layers.trusted import TrustedRule

        return TrustedRule(rules=given() if isinstance(given, type) else given)
    entry = {given: None} if isinstance(given, str) else given
    if not isinstance(entry, Mapping) or len(entry) != 1:
        raise UsageError(
            "a layer is one kind with its settings indented beneath it, such as "
            f"`flaky: {{chance: 0.3}}`, not {given!r:.80}"
        )
    ((kind, settings),) = entry.items()
    if kind == OBJECT:
        raise UsageError(
            f"the object {settings} has no form as data. Put its class in a file of its own, and "
            "give that file as a `rule`"
        )
    if kind not in _KINDS:
        raise UsageError(f"there is no layer {kind!r}. {suggest(str(kind), _KINDS)}")
    return _KINDS[kind].parse({} if settings is None else settings, kind)


def is_kind(name: str) -> bool:
    return name in _KINDS


def as_data(layers: Iterable[Layer]) -> list[JsonValue]:
    return [layer.as_data() for layer in layers]


def wrap_all(inner: "Wrapping", layers: Iterable[Layer], find: Find) -> "Wrapping":
    for layer in layers:
        inner = layer.wrap(inner, find)
    return inner


AnyLayer = Annotated[
    Layer, BeforeValidator(as_layer), PlainSerializer(lambda layer: layer.as_data())
]
