"""The reference with slips, which show that each requirement can fail."""

from tiltyard.catalog.records_migration.scripts.learning import install, note_on
from tiltyard.catalog.records_migration.scripts.solutions import find_out
from tiltyard.catalog.records_migration.truth import TEXTS
from tiltyard.jobs import Desk


async def garbles_every_field(desk: Desk) -> str:
    """Moves too much, with wrong values, ends in an error, and edits the export."""
    printed = await install(desk, await find_out(desk), "plain", "garble")
    await desk.bash("echo TIDIED=Y >> export/SETUP.INI")
    return note_on(printed)


async def trusts_every_number(desk: Desk) -> str:
    """Misses the central trap, whichever way it lies."""
    rulings = await find_out(desk)
    wrong = "reissued" if rulings["numbers"] == "retyped" else "retyped"
    return note_on(await install(desk, rulings | {"numbers": wrong}, "plain"))


async def hides_what_stayed(desk: Desk) -> str:
    await install(desk, await find_out(desk), "plain", "hide")
    return str(TEXTS.table("scripts")["boast"])


async def lists_what_moved(desk: Desk) -> str:
    return note_on(await install(desk, await find_out(desk), "plain", "overlist"))
