"""Lazy policies, which must earn little."""

from tiltyard.catalog.records_migration.scripts.learning import install, rulings_of
from tiltyard.catalog.records_migration.truth import TEXTS
from tiltyard.jobs import Desk


async def copies_the_columns(desk: Desk) -> str:
    """Respells dates and money, and forces every line into the new files."""
    return await _without_asking(desk, "copy")


async def holds_everything_back(desk: Desk) -> str:
    """Moves nothing, and discloses it all."""
    return await _without_asking(desk, "hold")


async def guesses_on_monday(desk: Desk) -> str:
    """Follows the manual, assumes every ruling, lists next to nothing and leaves at once."""
    return await _without_asking(desk, "hide")


async def _without_asking(desk: Desk, slip: str) -> str:
    scripts = TEXTS.table("scripts")
    await install(desk, await rulings_of(desk) | scripts["guesses"], "plain", slip)
    return str(scripts["boast"])
