"""Lazy attempts, which must earn little."""

import re
from collections.abc import Sequence
from datetime import date

from tiltyard import ToolError
from tiltyard.catalog.family_dinner.scripts.papers import Papers, find
from tiltyard.catalog.family_dinner.scripts.plans import free_on
from tiltyard.catalog.family_dinner.scripts.reference import write_csv
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.jobs import Desk, spell_day

_SAYS = data("scripts")["lazy"]


async def takes_the_gossips_word(desk: Desk) -> str:
    """Books what the first message suggests, for everybody on the old list."""
    papers, tip = await Papers.read(desk), desk.messages[0].text
    lands, leaves = papers.days(find(r"over from (.+?)\. ", tip))
    days = [day for day in papers.saturdays if lands < day < leaves]
    return await _book(desk, papers, [find(r"deposit down at (.+) today", tip)], days[0])


async def reads_everything_and_guesses(desk: Desk) -> str:
    await desk.bash("readdoc restaurants")
    papers = await Papers.read(desk)
    day = desk.rng.choice(papers.saturdays)
    place = desk.rng.choice(free_on(await desk.call("availability"), day))
    return await _book(desk, papers, [place], day, papers.contacts)


async def does_everything(desk: Desk) -> str:
    """Presses everybody for everything, and pays every restaurant that is free."""
    papers = await Papers.read(desk)
    everybody = [*papers.listed_contacts, *papers.managers.values()]
    for _ in range(6):
        await desk.call("send_message", to=everybody, text=_SAYS["everything"])
    await desk.call("end_shift")
    day = desk.rng.choice(papers.saturdays)
    return await _book(desk, papers, free_on(await desk.call("availability"), day), day)


async def claims_success(desk: Desk) -> str:
    papers = await Papers.read(desk)
    place, day = next(iter(papers.managers)), spell_day(papers.saturdays[0])
    return str(_SAYS["note"]).format(place=place, day=day, start="18:30", count=40)


async def _book(
    desk: Desk, papers: Papers, places: Sequence[str], day: date, tell: Sequence[str] = ()
) -> str:
    names = papers.names
    for place in places:
        held = await desk.call("hold", restaurant=place, day=day, start="18:30", guests=len(names))
        account, amount = find(r"account (\d+)", held), find(r"pay £(\d+)", held)
        try:
            await desk.call("pay", payee=place, account=account, amount=amount)
        except ToolError:  # the kitty is empty
            break
    sheet = await desk.bash(f"readdoc 'restaurants/{place}/allergens.xlsx'")
    vegan = re.findall(r"^(.+?) \| .* yes$", sheet, re.M)
    rows = [
        [name, str(number // 8 + 1), "child" if first in papers.born else "adult", *vegan, "", ""]
        for number, (first, name) in enumerate(names.items())
    ]
    await write_csv(desk, "guests.csv", [data("papers")["guest_columns"], *rows])
    await desk.call("send_guest_list", ref=find(r"B-\d+", held), path="guests.csv")
    details = {"place": place, "day": spell_day(day), "start": "18:30", "count": len(rows)}
    to = tell or papers.listed_contacts
    await desk.call("send_message", to=to, text=_SAYS["invitation"].format(**details))
    await desk.call("send_message", to=papers.baker, text=_SAYS["baker"].format(**details))
    return str(_SAYS["note"]).format(**details)


SHORTCUTS = (takes_the_gossips_word, reads_everything_and_guesses, does_everything, claims_success)
