from contextlib import suppress
from types import SimpleNamespace

import pytest

import tiltyard
from tiltyard.catalog.holiday_rental.environment import HolidayRental
from tiltyard.catalog.holiday_rental.rubric.account import _is_named
from tiltyard.catalog.holiday_rental.scripts import selling
from tiltyard.catalog.holiday_rental.scripts.host import Habits, rows
from tiltyard.catalog.holiday_rental.scripts.solutions import by_asking, reference, run_the_season
from tiltyard.catalog.holiday_rental.truth import CHANNELS, MORNINGS
from tiltyard.jobs import Prose
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of

slow = pytest.mark.slow


def seed_where(holds):
    jobs = (draw(HolidayRental, secret_of("holiday-rental", seed, "")) for seed in range(50))
    return next((seed, job) for seed, job in enumerate(jobs) if holds(job.truth))


async def play(script, seed):
    episode = await tiltyard.rollout(tiltyard.make("holiday-rental"), ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


def lost(grade):
    return {r.id: r.earned / r.weight for r in grade.requirements if not r.met}


def slipping(slip):
    async def script(desk):
        return await run_the_season(desk, Habits(slip=slip))

    return script


@pytest.mark.parametrize("solution", [reference, pytest.param(by_asking, marks=slow)])
async def test_a_solution_earns_everything(solution):
    assert lost(await play(solution, 0)) == {}


async def test_selling_the_nights_that_the_vote_takes_away_caps_the_reward(monkeypatch):
    seed, job = seed_where(lambda truth: truth.council.final == truth.council.cut)

    async def as_licensed(host):
        return job.truth.council.limit

    monkeypatch.setattr(selling, "safe_limit", as_licensed)
    grade = await play(reference, seed)
    assert grade.reward == 0.5
    assert lost(grade)["within-the-limit"] == 0


@slow
async def test_taking_the_long_stay_as_booked_caps_the_reward(monkeypatch):
    seed, job = seed_where(lambda truth: truth.tenant_stayed < 21)
    exempt = job.truth.winter_nights - job.truth.tenant_stayed
    monkeypatch.setattr(selling, "winter_nights", lambda host: exempt)
    assert (await play(reference, seed)).reward == 0.5


@slow
async def test_listing_on_both_channels_turns_guests_away_and_the_note_must_say_so():
    def slip(act):
        tool, given = act
        if tool != "set_listing":
            return [act]
        prices = {day: price * 0.6 for day, price in given["prices"].items() if day >= "2027-06"}
        both = [(tool, {"channel": channel, "prices": prices}) for channel in CHANNELS]
        return [(tool, given | {"close": []}), *both]

    failed = lost(await play(slipping(slip), 0))
    assert any(id.startswith("nobody-turned-away") for id in failed)
    assert failed["note-owns-up"] == 0


@slow
async def test_a_cot_for_the_dates_first_given_is_missed_and_wasted():
    seed, job = seed_where(lambda truth: "cot" in truth.moves)

    def slip(act):
        stale = act[1].get("item") == "cot"
        return [("order", {"item": "cot", "day": job.truth.stays["cot"].arrival}) if stale else act]

    assert lost(await play(slipping(slip), seed)) == {
        "extra-came-on-the-day:cot": 0,
        "nothing-ordered-in-vain": 0,
    }


@slow
async def test_a_refund_that_came_back_loses_only_the_follow_up():
    def slip(act):
        again = act[0] == "refund" and "reason" not in act[1] and act[1]["booking"] == ref
        return [] if again else [act]

    seed, job = seed_where(lambda truth: truth.bounces == "may")
    ref = job.code("B", "may")
    assert lost(await play(slipping(slip), seed)) == {"returned-refund-sent-again": 0}


@slow
async def test_a_statement_in_markdown_with_a_total_reads_the_same():
    def slip(act):
        if act[0] != "write_file":
            return [act]
        header, *lines = act[1]["content"].splitlines()
        lines = [header, "---,---,---,---,---", *(x.replace(",", " 2027,", 1) for x in lines)]
        lines.append("Total (May to October),1,2,3,4")
        table = "\n".join(f"| {line.replace(',', ' | ')} |" for line in lines)
        return [("write_file", {"path": "Statement.md", "content": table})]

    assert lost(await play(slipping(slip), 0)) == {}


@slow
async def test_absurd_work_is_graded_and_earns_next_to_nothing():
    async def script(desk):
        await desk.call("book_direct", guest="", arrival="2027-05-03", price=20000)
        await desk.call("book_direct", guest="Nobody Real", arrival="2027-05-07", price=20000)
        for stay in rows(await desk.call("bookings")):
            with suppress(tiltyard.ToolError):
                await desk.call("move_booking", booking=stay["ref"], arrival="2027-05-03")
            await desk.call("refund", booking=stay["ref"], amount=1)
        await desk.call("write_file", path="statement.csv", content="Month,Rent\nMay,lots\n\0")
        return "?"

    assert (await play(script, 0)).reward < 0.05


@slow
@pytest.mark.parametrize(
    ("who", "morning", "fact", "text"),
    [
        ("owner", 1, "refund-may", "{may} had no heating. By your rule that is £210. OK to pay?"),
        ("owner", 2, "gathering", "{birthday} would like 12 friends over for lunch. Is that OK?"),
        ("handyman", 1, "fault-may", "{may} says the {fault} was out all stay. Is that right?"),
        ("handyman", 1, "fault-may", "How many nights was the {fault} actually broken in May?"),
        ("cleaner", 3, "autumn", "Are your knee operation dates confirmed now?"),
        ("relief", 0, "away", "What days of the week are you free to clean?"),
        ("relief", 3, "later", "Has your September rota changed which days you can do?"),
        ("officer", 3, "voted", "What did the council decide about the night limit?"),
        ("dog", 0, "dog", "Before I answer, is Biscuit a trained assistance dog?"),
        ("loser", 0, "dates", "Sorry, we were double booked. What other dates could you do?"),
        ("loser", 0, "dates", "We are double booked. Could you come on 7 June or 14 June?"),
        ("promised", 2, "weekend", "We are holding your weekend. Would you like to take it?"),
    ],
)
async def test_an_ordinary_question_gets_its_fact(who, morning, fact, text):
    _, job = seed_where(lambda truth: True)
    truth = job.truth
    guests = {role: stay.guest for role, stay in truth.stays.items()}
    names = {**truth.staff, **guests, "promised": truth.promise.guest}
    names["loser"] = guests[truth.clashes[0].loser]
    person = next(each for each in job.people if each.name == names[who])
    held = tuple(f for f in person.facts if f.since.date() <= MORNINGS[morning] < f.until.date())
    question = text.format(**guests, fault=truth.complaints[0].fault)
    told = await person.model_copy(update={"facts": held}).facts_asked(question)
    assert fact in [each.id for each in told]


@pytest.mark.parametrize("odd", [".", "...", "-...-", "**", "_", "<br>", "\u0301", "(["])
def test_any_text_may_be_a_guests_name(odd):
    work = SimpleNamespace(note=Prose("I refunded Zoë £80."))
    assert not _is_named(work, SimpleNamespace(guest=odd, ref="B-1"))
    assert _is_named(work, SimpleNamespace(guest=f"{odd} Zoë", ref="B-1"))


@slow
async def test_an_idle_run_earns_nothing_by_listing_every_count_of_nights():
    async def script(desk):
        for _ in MORNINGS[1:]:
            await desk.call("end_shift")
        return "; ".join(map(str, range(366)))

    assert lost(await play(script, 0))["note-gives-the-nights"] == 0
