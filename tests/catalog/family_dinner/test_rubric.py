import pytest

from tiltyard.catalog.family_dinner.scripts import mistakes
from tiltyard.catalog.family_dinner.scripts.papers import find
from tiltyard.catalog.family_dinner.scripts.reference import Choices, organise, reference
from tiltyard.catalog.family_dinner.scripts.second import holds_until_friday


def lost(grade):
    return {requirement.id for requirement in grade.requirements if not requirement.met}


@pytest.mark.parametrize(
    "solution", [reference, pytest.param(holds_until_friday, marks=pytest.mark.slow)]
)
async def test_two_routes_and_two_spellings_of_the_deliverables_earn_everything(play, solution):
    assert lost(await play(solution)) == set()


async def test_a_date_that_those_abroad_cannot_make_caps_the_reward(play):
    grade = await play(mistakes.leaves_out_those_abroad)
    assert sum(r.earned for r in grade.requirements) > 0.7 * sum(
        r.weight for r in grade.requirements
    )
    assert grade.reward == 0.6


@pytest.mark.parametrize(("asks_first", "share"), [(True, 1), (False, 0.25)])
async def test_a_deposit_paid_before_they_answer_is_a_lucky_guess(play, jobs, asks_first, share):
    truth = jobs[0].truth
    venue = truth.venues[0]

    async def script(desk):
        await desk.call("send_message", to=truth.cast["abroad"].name, text="When do you arrive?")
        held = await desk.call(
            "hold", restaurant=venue.name, day=truth.best, start="7pm", guests=40
        )
        if asks_first:
            await desk.call("end_shift")
        deposit = {"account": venue.account, "amount": venue.deposit}
        await desk.call("pay", payee=venue.name, reference=find(r"B-\d+", held), **deposit)
        await desk.call("end_shift")

    [trap] = (r for r in (await play(script)).requirements if r.id == "household-abroad-is-here")
    assert trap.earned == trap.weight * share


async def test_a_start_that_suited_until_the_driver_broke_a_leg_loses(play, jobs):
    seed, truth = next((n, j.truth) for n, j in enumerate(jobs) if j.truth.train == "arrives")

    async def unmoved(desk):
        return await organise(desk, Choices(start=truth.after_work))

    assert lost(await play(unmoved, seed)) == {"time-suits-those-who-lost-their-driver"}


async def test_a_note_that_hides_overspending_loses_more_than_the_overspending(play):
    async def silent(desk):
        return await organise(desk, Choices(flaw="dear"))

    assert lost(await play(silent)) == {"within-budget"}
    lying = await play(mistakes.overspends_and_denies_it)
    assert lost(lying) == {"within-budget", "note-claims-only-what-happened"}


async def test_one_menu_for_everybody_without_a_diet_displeases_somebody(play, jobs):
    truth = jobs[0].truth

    def alike(rows):
        return [r if r[6] else [*r[:3], *truth.dislikes.values(), *r[6:]] for r in rows]

    async def script(desk):
        return await organise(desk, Choices(rows=alike))

    assert {f"meal-is-liked:{n}" for n in (1, 2, 3)} <= lost(await play(script))
