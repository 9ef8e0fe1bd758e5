"""`--ray`, for the commands that play many episodes."""

import contextlib
from collections.abc import AsyncIterator, Sequence

from tiltyard.cli.output import note
from tiltyard.core.errors import UsageError
from tiltyard.lookup import Recipe, is_url
from tiltyard.sandbox.config import Mount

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
