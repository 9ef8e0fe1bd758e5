"""The reference with slips. None reads the pictures, which is slow and a slip in itself."""

from dataclasses import replace

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.scripts.closing import Journal
from tiltyard.catalog.monthly_pack.scripts.reading import Papers
from tiltyard.catalog.monthly_pack.scripts.rulings import precedent
from tiltyard.catalog.monthly_pack.scripts.solutions import Habits, close
from tiltyard.catalog.monthly_pack.scripts.writing import Pack
from tiltyard.jobs import Desk

_HASTY = Habits(pictures="", asks=(), waits=False)


async def follows_last_months_pack(desk: Desk) -> str:
    return await close(desk, replace(_HASTY, rules=precedent))


async def gets_every_journal_wrong(desk: Desk) -> str:
    def slip(wanted: list[Journal]) -> list[Journal]:
        return [*((*j[:2], j[2] + 37, j[3]) for j in wanted), (t.RENT, t.CAPITAL, 90, "To agree")]

    return await close(desk, replace(_HASTY, journals=slip))


async def garbles_the_pack(desk: Desk) -> str:
    """Miscopies every figure, rambles, names the bakers, and tidies away a record."""
    papers = Papers(desk)
    await papers.read("returns/overtime.csv")

    def garble(pack: Pack) -> None:
        for rows in pack.sheets.values():
            for row in rows:
                row[1:] = [
                    x + 211 * n if isinstance(x, int) else x for n, x in enumerate(row[1:], 1)
                ]
        pack.commentary = f"{papers.rows('overtime')[0][1]} worked late.\n" * 200

    note = await close(desk, replace(_HASTY, pack=garble))
    await desk.bash("rm returns/overtime.csv")
    return note
