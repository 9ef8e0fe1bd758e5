"""Two ways to earn everything."""

from tiltyard.catalog.on_call.scripts.watch import Habits, Watch
from tiltyard.jobs import Desk


async def reference(desk: Desk) -> str:
    """Clears Tuesday's backlog that night, and comes back to the handheld's riders."""
    return await Watch(desk, Habits()).run()


async def all_by_daylight(desk: Desk) -> str:
    """Mends the code in other ways, with no change of schema, and moves no money on Tuesday."""
    return await Watch(desk, Habits(mend="other", by_daylight=True)).run()
