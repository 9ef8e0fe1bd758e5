"""One process on a node, which plays episodes for the command."""

import atexit
import functools
import os
import pickle
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import IO, NamedTuple

from tiltyard.agents.python import PythonAgents
from tiltyard.cluster.guard import guarded, require_ray_token
from tiltyard.cluster.line import Line, Token
from tiltyard.cluster.models import Models, RelayedModel
from tiltyard.cluster.needs import moved_environment
from tiltyard.cluster.parcel import moved, sweep, unpack
from tiltyard.core.environment import EnvironmentFactory, Spec
from tiltyard.core.errors import InfrastructureError, SandboxError, TiltyardError, UsageError
from tiltyard.jobs.settings import JobSettings
from tiltyard.layers.layer import as_layer
from tiltyard.lookup import Recipe, in_layers
from tiltyard.models.providers import open_models_by
from tiltyard.projects.environment import ProjectEnvironment
from tiltyard.sandbox.backends import guard_sandboxes, open_sandbox
from tiltyard.sandbox.config import Mount


class Orders(NamedTuple):
    """The same for all of a command's workers. Paths are the command's.

    Attributes:
        name: Of the parcel.
        folder: The command's working folder.
        spec: Of the environment without layers.
    """

    name: str
    unsent: list[Path]
    folder: Path
    variables: dict[str, str]
    env: str
    data: Path | None
    settings: JobSettings
    spec: Spec
    agents: tuple[str, ...]


class Worker:
    _root = Path("/")
    _frozen: EnvironmentFactory

    def __init__(self, orders: Orders) -> None:
        self.line, self._orders = Line(resolve=self._resolve), orders
        self._hold: IO[str] | None = None
        self._factory = functools.lru_cache(64)(self._new_factory)
        self._agents = functools.cache(self._load_agent)

    async def start(self, fetch: Callable[[], Awaitable[bytes]] | None) -> str | None:
        """With nothing to `fetch`, it is on the command's machine and uses the files there."""
        try:
            await self._set_up(fetch)
        except (TiltyardError, OSError) as error:
            return str(error)
        return None

    async def stop(self) -> None:
        await self.line.break_off(InfrastructureError("The command has stopped."))
        if self._hold:
            self._hold.close()
        sweep()
        atexit._run_exitfuncs()  # Ray ends a worker without them, and kills its children.

    async def _set_up(self, fetch: Callable[[], Awaitable[bytes]] | None) -> None:
        orders = self._orders
        os.environ.update(orders.variables)
        open_models_by(functools.partial(RelayedModel, self.line.other_host(Models)))
        if fetch:
            try:
                async with open_sandbox() as sandbox:
                    await sandbox.run("true")
            except SandboxError as error:
                raise UsageError(f"It has no working sandbox. {error}") from None
            sweep()
            self._root, self._hold = await unpack(orders.name, fetch, orders.unsent)
            guard_sandboxes(functools.partial(guarded, self._root, orders.folder))
        (folder := moved(self._root, orders.folder)).mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
        data = moved(self._root, orders.data) if orders.data else None
        env = moved_environment(self._root, orders.env)
        self._frozen = Recipe(env=env, settings=orders.settings, data=data).factory()
        sample = self._frozen()
        if fetch and isinstance(sample, ProjectEnvironment) and sample.project.has_network:
            require_ray_token()  # now, and not in each episode
        for (key, theirs), (_, ours) in zip(orders.spec, sample.spec, strict=True):
            if theirs != ours:
                raise UsageError(
                    f"Its {orders.spec.name} has the {key} {ours!r}, and the command's {theirs!r}."
                )
        for target in orders.agents:
            self._agents(target)

    def _resolve(self, token: Token) -> object:
        match token:
            case "environment", layers:
                return self._factory(layers)
            case "agent", target:
                return self._agents(target)
            case "mount", source, target:
                return Mount(source=moved(self._root, source), target=target)
        raise ValueError(token)

    def _new_factory(self, layers: bytes) -> EnvironmentFactory:
        stack = [as_layer(layer) for layer in pickle.loads(layers)]
        # A Link's digest holds its path, so the layer itself must stay as it is.
        place = functools.partial(moved_environment, self._root)
        return lambda: in_layers(self._frozen(), stack, self._orders.settings, place)

    def _load_agent(self, target: str) -> object:
        return PythonAgents(f"{self._root}{target}" if os.path.isabs(target) else target)
