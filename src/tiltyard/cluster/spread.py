"""A recipe whose episodes are played on a cluster."""

import contextlib
import functools
import math
import os
import pickle
import secrets
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import PrivateAttr

from tiltyard.agents.python import PythonAgents, folder_of
from tiltyard.cluster.connection import Cpus
from tiltyard.cluster.line import Line, Token
from tiltyard.cluster.local import LocalPool
from tiltyard.cluster.models import Models
from tiltyard.cluster.needs import data_of, needed_by
from tiltyard.cluster.parcel import Item, pack
from tiltyard.cluster.worker import Orders
from tiltyard.core.environment import Environment, EnvironmentFactory
from tiltyard.jobs.settings import SALT_VARIABLE
from tiltyard.layers.layer import Layer, as_data
from tiltyard.lookup import Recipe, factory, locate
from tiltyard.runs.executors import Anchored, Executor, Work
from tiltyard.sandbox.config import Mount
from tiltyard.skills.library import Library

T = TypeVar("T")


class SpreadRecipe(Recipe):
    _pool: Executor = PrivateAttr()

    def factory(self, layers: Iterable[Layer] = (), *, lenient: bool = False) -> EnvironmentFactory:
        layers = tuple(layers)
        here = super().factory(layers, lenient=lenient)
        return _Factory(self._pool, here, (*self.layers, *layers))


class _Factory(Executor):
    """Called, it makes an environment here, to look at. Sent, it is the worker's own factory."""

    def __init__(self, pool: Executor, here: EnvironmentFactory, layers: Sequence[Layer]) -> None:
        self._pool, self._here, self._layers = pool, here, layers

    def __call__(self) -> Environment:
        return self._here()

    async def execute(self, prepare: Callable[[], Work[T]]) -> T:
        return await self._pool.execute(prepare)

    @functools.cached_property
    def token(self) -> Token:
        return "environment", pickle.dumps(as_data(self._layers))


@contextlib.asynccontextmanager
async def spread(
    recipe: Recipe,
    cpus: Cpus,
    concurrency: int,
    agents: Sequence[str],
    mounts: Sequence[Mount],
    tell: Callable[[str], None],
) -> AsyncIterator[SpreadRecipe]:
    """`agents` are as for `--agent`, and `mounts` are what a `cmd:` agent is shown."""
    from tiltyard.cluster.pool import Pool

    orders = _orders(recipe, agents)
    folders = map(Item, filter(None, map(folder_of, orders.agents)))
    shown = (Item(mount.source, as_it_is=True) for mount in mounts)
    parcel = pack([*needed_by(recipe), *folders, *shown])
    if parcel.sent:
        tell(f"Sending {', '.join(map(str, parcel.sent))} ({len(parcel.archive) / 1e6:.1f} MB).")
    for path in parcel.unsent:
        tell(f"{path} is too large to send, so the nodes use their own at that path.")
    orders = orders._replace(unsent=parcel.unsent)
    size, models = min(concurrency, cpus.all), Models()
    new_line = functools.partial(_new_line, models)
    pool = Pool(orders, parcel.archive, math.ceil(concurrency / size), new_line)
    del parcel  # Ray has it now, and it may be large.
    tell(f"Starting workers: {size}. Free CPUs: {cpus.free} of {cpus.all}.")
    async with contextlib.aclosing(models), pool.running(size, min(size, cpus.free)):
        yield _played_by(pool, recipe)


@contextlib.asynccontextmanager
async def on_workers(recipe: Recipe, size: int, agents: Sequence[str]) -> AsyncIterator[Recipe]:
    """Like `spread`, over processes on this machine."""
    models = Models()
    pool = LocalPool(_orders(recipe, agents), size, functools.partial(_new_line, models))
    async with contextlib.aclosing(models), contextlib.aclosing(pool):
        yield _played_by(pool, recipe)


def _played_by(pool: Executor, recipe: Recipe) -> SpreadRecipe:
    result = SpreadRecipe(**{name: getattr(recipe, name) for name in Recipe.model_fields})
    result._pool = pool
    return result


def _orders(recipe: Recipe, agents: Sequence[str]) -> Orders:
    return Orders(
        name=secrets.token_hex(6),
        unsent=[],
        folder=Path.cwd(),
        variables=_variables(),
        env=locate(recipe.env),
        data=data_of(recipe),
        settings=recipe.settings,
        spec=factory(recipe.env, data=recipe.data)().spec,
        agents=tuple(name.removeprefix("py:") for name in agents if name.startswith("py:")),
    )


def _new_line(models: Models) -> Line:
    return Line(_describe, host=models, anchors=(Anchored, Library))


def _describe(value: object) -> Token | None:
    if isinstance(value, _Factory):
        return value.token
    if isinstance(value, PythonAgents):
        return "agent", value.target
    if type(value) is Mount:
        return "mount", value.source, value.target
    return None


def _variables() -> dict[str, str]:
    """Our settings, but for those that name a place on this machine, and the server's token."""
    places = ("CACHE", "CHROMIUM", "MATCHER_MODELS", "OFFICEQA_CORPUS", "TOKEN")
    ours = {
        name: value
        for name, value in os.environ.items()
        if name.startswith("TILTYARD_") and name.removeprefix("TILTYARD_") not in places
    }
    return {SALT_VARIABLE: "", **ours}
