"""What cannot be exported, by name."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tiltyard.core.environment import Environment
from tiltyard.core.errors import UsageError
from tiltyard.core.registry import registered, sources
from tiltyard.interop.harbor_export.bundle import project_of
from tiltyard.interop.harbor_export.world.sidecar import SHELL_TOOLS
from tiltyard.layers.layer import Layer
from tiltyard.layers.link import Link
from tiltyard.layers.mix import Mix
from tiltyard.layers.stock.actions import RestrictTools
from tiltyard.layers.stock.rule import StockRule
from tiltyard.layers.stock.withholding import Forget
from tiltyard.lookup import is_url
from tiltyard.sandbox.config import SandboxConfig

_TOOL_SETTINGS = ("tool", "first", "then", "again_after", "deny")


def refuse(what: str, why: str) -> UsageError:
    return UsageError(f"{what} cannot be exported to Harbor: {why}.")


def check_source(env: str) -> None:
    path = Path(env).expanduser()
    if is_url(env):
        raise refuse(env, "it runs on a server. Export it there")
    if entry := registered().get(env):
        if entry.module.startswith("tiltyard.drivers."):
            raise refuse(env, "it is a driver of another benchmark, with programs of its own")
        if not entry.module.startswith("tiltyard.catalog."):
            raise refuse(env, f"it comes from {entry.module}. Give the path of its file instead")
    elif (path / "task.toml").exists() or (path.is_dir() and any(path.glob("*/task.toml"))):
        raise refuse(env, "it is in Harbor's format already")
    elif not path.exists() and ":" in env and env.partition(":")[0] in sources():
        raise refuse(env, "it is another framework's environment")


def every_layer(layers: Iterable[Layer]) -> Iterator[Layer]:
    for layer in layers:
        yield layer
        if isinstance(layer, Link):
            yield from every_layer(layer.layers)
        if isinstance(layer, Mix):
            yield from every_layer(inner for choice in layer.choices for inner in choice.layers)


def check_layers(layers: Iterable[Layer]) -> None:
    for layer in every_layer(layers):
        if isinstance(layer, Forget):
            raise refuse("The layer forget", "Harbor's steps are fixed, and its shifts are not")
        if isinstance(layer, Link):
            if layer.environment not in registered():
                raise refuse(f"The link to {layer.environment}", "it is not in the catalog")
            check_source(layer.environment)


def check_layers_beside_a_shell(layers: Iterable[Layer]) -> None:
    for layer in every_layer(layers):
        if not isinstance(layer, StockRule):
            continue
        settings = [getattr(layer, name, None) or () for name in _TOOL_SETTINGS]
        named = {tool for s in settings for tool in ([s] if isinstance(s, str) else s)}
        if isinstance(layer, RestrictTools) and layer.allow is not None:
            named |= SHELL_TOOLS - {*layer.allow}
        if found := sorted(named & SHELL_TOOLS):
            why = f"it acts on {found[0]}, and Harbor's agents have a shell and files of their own"
            raise refuse(f"The layer {layer}", why)


def check_sandboxes(environment: Environment, agents: SandboxConfig | None) -> None:
    name, configs = environment.spec.name, [agents]
    if project := project_of(environment):
        if project.has_network:
            raise refuse(name, "its sandboxes have a network, and a verifier has none")
        configs += [project.settings.test_sandbox, *(test.sandbox for test in project.templates)]
    for config in filter(None, configs):
        if config.image or config.backend in ("docker", "podman"):
            what = f"the image {config.image}" if config.image else config.backend
            raise refuse(name, f"its sandbox asks for {what}. Leave that out, and use --base-image")
    if agents and agents.aliases:
        raise refuse(name, "its sandbox has aliases")
