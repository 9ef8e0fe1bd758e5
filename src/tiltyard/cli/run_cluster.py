"""`--ray`, for the commands that play many episodes."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tiltyard.cli.output import note
from tiltyard.core.errors import UsageError
from tiltyard.lookup import Recipe, is_url
from tiltyard.sandbox.config import Mount

if TYPE_CHECKING:
    from tiltyard.train.plan import Plan

_FOR_EACH_CPU = 2


@contextlib.asynccontextmanager
async def on_cluster(
    address: str | None,
    recipe: Recipe,
    concurrency: int,
    agents: Sequence[str] = (),
    mounts: Sequence[Mount] = (),
    most: int = 0,
) -> AsyncIterator[tuple[Recipe, int]]:
    """The recipe and the concurrency to play with. With no address they are the same.

    Args:
        most: Up to this, the concurrency is raised to keep the whole cluster busy.
    """
    if address is None:
        yield recipe, concurrency
        return
    if is_url(recipe.env):
        raise UsageError(f"The episodes of {recipe.env} run on its server. Leave out --ray.")
    from tiltyard.cluster.connection import connected
    from tiltyard.interop.extras import needs_extra

    with contextlib.ExitStack() as stack:
        with needs_extra("ray"):
            cpus = stack.enter_context(connected(address))
        from tiltyard.cluster.spread import spread

        concurrency = max(concurrency, min(most, _FOR_EACH_CPU * cpus.all))
        async with spread(recipe, cpus, concurrency, agents, mounts, note) as spread_recipe:
            yield spread_recipe, concurrency


@contextlib.contextmanager
def plan_on_cluster(address: str | None, plan: "Plan") -> Iterator[tuple["Plan", asyncio.Runner]]:
    """A training's plan on the cluster, if there is one, and the event loop to play it in."""
    assert isinstance(plan.source, Recipe)
    at_once = min(plan.settings.concurrency, plan.settings.tasks * plan.settings.group)
    stack, joining = contextlib.AsyncExitStack(), on_cluster(address, plan.source, at_once)
    with asyncio.Runner() as loop:
        source, _ = loop.run(stack.enter_async_context(joining))
        try:
            yield replace(plan, source=source, untouched=source.untouched()), loop
        finally:
            loop.run(stack.aclose())
