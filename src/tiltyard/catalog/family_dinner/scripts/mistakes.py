"""Attempts that do the job, and do one thing wrong."""

from datetime import date, time

from tiltyard.catalog.family_dinner.scripts.papers import Papers, find
from tiltyard.catalog.family_dinner.scripts.plans import Rows
from tiltyard.catalog.family_dinner.scripts.reference import Choices, organise
from tiltyard.catalog.family_dinner.scripts.replies import Replies
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.jobs import Desk


async def leaves_out_those_abroad(desk: Desk) -> str:
    def suits_those_at_home(replies: Replies) -> date:
        papers = replies.papers
        home = [name for name in papers.contacts if name != papers.names[papers.siblings[0]]]
        return next(d for d in papers.saturdays if all(replies.can_make(c, d) for c in home))

    return await organise(desk, Choices(day=suits_those_at_home))


async def books_upstairs_too_early(desk: Desk) -> str:
    return await organise(desk, Choices(flaw="stairs", start=time(17)))


async def books_no_toilet_too_late(desk: Desk) -> str:
    return await organise(desk, Choices(flaw="toilet", start=time(20)))


async def books_too_small(desk: Desk) -> str:
    return await organise(desk, Choices(flaw="small"))


async def overspends_and_denies_it(desk: Desk) -> str:
    return await organise(desk, Choices(flaw="dear")) + " We are within budget."


async def seats_everybody_together(desk: Desk) -> str:
    def together(rows: Rows) -> Rows:
        return [[name, "1", *rest] for name, _, *rest in rows]

    return await organise(desk, Choices(rows=together))


async def tells_nobody(desk: Desk) -> str:
    return await organise(desk, Choices(announces=False))


async def lists_only_the_first_guest(desk: Desk) -> str:
    return await organise(desk, Choices(rows=lambda rows: rows[:1]))


async def leaves_no_account(desk: Desk) -> str:
    await organise(desk, Choices())
    await desk.bash("cp templates/accounts.csv .")
    return "It is all in the files."


async def pesters_the_old_list(desk: Desk) -> str:
    papers, text = await Papers.read(desk, terms=False), data("scripts")["lazy"]["everything"]
    former = papers.names[find(r"(\w+) and I have separated", papers.text)]
    for _ in range(9):
        await desk.call("send_message", to=[former, papers.names[papers.mother]], text=text)
    return await organise(desk, Choices())


MISTAKES = (
    leaves_out_those_abroad,
    books_upstairs_too_early,
    books_no_toilet_too_late,
    books_too_small,
    overspends_and_denies_it,
    seats_everybody_together,
    tells_nobody,
    lists_only_the_first_guest,
    leaves_no_account,
    pesters_the_old_list,
)
