import pytest

import tiltyard
from tiltyard.catalog.holiday_rental.environment import HolidayRental
from tiltyard.catalog.holiday_rental.scripts.host import rows
from tiltyard.catalog.holiday_rental.truth import MORNINGS, moment
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of


def instance(seed):
    return draw(HolidayRental, secret_of("holiday-rental", seed, ""))


@pytest.mark.parametrize(
    ("morning", "text", "facts"),
    [
        (
            2,
            "Your diary has {choir} from the choir on 22 October (B-93506427) at price 0. Is she "
            "paying for that stay, and how much, or is it free? It matters for the night limit.",
            {"choir"},
        ),
        (
            3,
            "{cot} has had her £280. Is {choir} (choir, 22 October, £0 in your diary) staying free "
            "or paying? And are any other stays to be added to the diary this year?",
            {"choir", "plans"},
        ),
        (3, "Somebody stayed on 20 August. Shall I refund {canceller} the deposit?", {"deposit"}),
        (
            3,
            "{cot} (B-83648031, 4 nights, £600) complains of no fridge. Half a night's rent for "
            "each comes to £300, above my £120 limit. How much shall I refund her?",
            {"refund-cot"},
        ),
        (2, "{dog} had no hot water. By your rule that is £210. OK to pay?", {"refund-dog"}),
        (2, "{dog} had no cooker for 3 nights. How much should I pay her?", {"refund-dog"}),
        (2, "{birthday} asks to have a dozen friends for lunch. Do you allow it?", {"gathering"}),
    ],
)
async def test_the_owner_answers_what_was_asked_and_nothing_else(morning, text, facts):
    job = instance(611)
    owner, now = job.people[0], moment(MORNINGS[morning], 9)
    held = tuple(fact for fact in owner.facts if fact.since <= now < fact.until)
    question = text.format(**{role: stay.guest for role, stay in job.truth.stays.items()})
    told = await owner.model_copy(update={"facts": held}).facts_asked(question)
    assert {fact.id for fact in told} == facts


async def test_a_request_shows_on_its_booking_from_when_it_is_made():
    job, seen = instance(0), []
    dog, child = job.code("B", "dog"), job.code("B", "ramp")

    async def script(desk):
        async def look():
            shown = rows(await desk.call("bookings"))
            seen.append({row["ref"]: row["request"] for row in shown if row["request"]})

        await look()
        await desk.call("answer_request", booking=dog, accept=False)
        await desk.call("end_shift")
        await look()

    await tiltyard.rollout(tiltyard.make("holiday-rental"), ScriptAgent(script), 0)
    assert seen == [{dog: "unanswered"}, {dog: "declined", child: "unanswered"}]
