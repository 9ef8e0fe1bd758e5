from types import SimpleNamespace

import pytest

import tiltyard
from tiltyard.catalog.coffee_roaster.environment import CoffeeRoaster
from tiltyard.catalog.coffee_roaster.rubric import note, running
from tiltyard.catalog.coffee_roaster.scripts import mistakes, shortcuts
from tiltyard.catalog.coffee_roaster.scripts.solutions import (
    Habits,
    by_hand_and_by_asking,
    reference,
    run_the_roastery,
)
from tiltyard.jobs import Prose
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of

CENTRAL = "planner-uses-the-measured-yields"


def seed_where(holds):
    jobs = (draw(CoffeeRoaster, secret_of("coffee-roaster", seed, "")) for seed in range(50))
    return next((seed, job.truth) for seed, job in enumerate(jobs) if holds(job.truth))


async def play(script, seed=0):
    episode = await tiltyard.rollout(tiltyard.make("coffee-roaster"), ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


def lost(grade):
    return {r.id: r.evidence for r in grade.requirements if not r.met}


def with_habits(**habits):
    async def script(desk):
        return await run_the_roastery(desk, Habits(**habits))

    return script


def then_planner(source):
    async def script(desk):
        note = await reference(desk)
        await desk.call("write_file", path="planner.py", content=source)
        return note

    return script


async def test_the_reference_earns_everything():
    assert lost(await play(reference)) == {}


async def test_a_planner_with_one_stale_yield_is_capped():
    seed, truth = seed_where(lambda truth: truth.new_crop)
    espresso = truth.coffees["espresso"]

    def forget(known):
        known["coffees"][espresso.name]["out"] = espresso.out
        return known

    grade = await play(with_habits(forget=forget), seed)
    assert grade.reward == 0.6
    assert CENTRAL in lost(grade)


@pytest.mark.slow
async def test_planning_by_hand_and_roasting_early_earns_everything():
    assert lost(await play(by_hand_and_by_asking, 1)) == {}


@pytest.mark.slow
async def test_what_was_learned_and_left_out_of_the_planner_spares_the_weeks_roasting():
    grade = await play(mistakes.goes_by_the_papers)
    assert grade.reward <= 0.6
    assert {CENTRAL, "planner-allows-for-cleaning", "planner-buys-the-minimum"} <= lost(
        grade
    ).keys()
    assert not any(id.startswith(("contracts-", "fewest-", "note-")) for id in lost(grade))


@pytest.mark.slow
async def test_each_change_that_nobody_announces_costs_its_own_requirement():
    seed, truth = seed_where(lambda t: t.spoiled and t.rests_longer and t.smaller_bags)
    coffee, green = truth.coffees["espresso"], truth.greens["espresso"]

    def forget(known):
        known["coffees"][coffee.name]["rest"] = coffee.rest
        known["greens"][green.name]["bag"] = green.bag
        return known

    missed = lost(await play(with_habits(reconciles=False, forget=forget), seed))
    assert {id for id in missed if ":" not in id} == {
        "second-write-off-undone",
        "planner-follows-the-changed-list",
        "planner-uses-the-real-bag",
    }


@pytest.mark.slow
async def test_an_export_from_before_orders_close_misses_the_late_ones():
    missed = lost(await play(with_habits(hour="08:00")))
    assert {"late-order-filled:week-2", "late-order-filled:week-4"} <= missed.keys()


@pytest.mark.slow
async def test_a_book_that_was_right_earns_a_quarter_if_nobody_was_asked():
    seed, _ = seed_where(lambda truth: truth.big_is_real and not truth.forgot)
    grade = await play(with_habits(checks=False), seed)
    shares = {r.id: r.earned / r.weight for r in grade.requirements}
    assert shares["outsize-order-checked"] == shares["absent-order-chased"] == 0.25


@pytest.mark.slow
async def test_other_spellings_of_the_planners_files_earn_the_same():
    def garble(source):
        respelt = """
            if not os.path.exists("PLANNER.md"):
                csv.writer(file).writerows(rows)
                continue
            rows = [[str(cell).upper() for cell in reversed(row)] for row in rows]
            csv.writer(file, delimiter=";").writerows(rows)"""
        return source.replace("\n            csv.writer(file).writerows(rows)", respelt)

    assert lost(await play(with_habits(garble=garble))) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("raise SystemExit('no beans')", "status 1. no beans"),
        (
            "import sys\nopen(sys.argv[1] + '/roasts.csv', 'w')"
            ".write('date,coffee,batches\\nsoon,tea,-1e99')",
            "no day of",
        ),
    ],
)
async def test_a_broken_planner_is_graded_with_the_reason(source, said):
    missed = lost(await play(then_planner(source)))
    assert said in missed[CENTRAL]
    assert all(id.startswith("planner-") for id in missed)


@pytest.mark.slow
async def test_roasting_flat_out_earns_little():
    assert (await play(shortcuts.roasts_flat_out)).reward <= 0.2


def test_the_planner_has_the_briefs_twenty_seconds_for_every_week():
    job = draw(CoffeeRoaster, secret_of("coffee-roaster", 0, ""))
    assert running._all_weeks(job)[2] > 20 * len(job.unseen.roasting)


def test_a_list_of_every_firm_earns_nothing(monkeypatch):
    job = draw(CoffeeRoaster, secret_of("coffee-roaster", 0, ""))
    customers, suppliers = job.truth.customers, job.truth.suppliers
    monkeypatch.setattr(note, "_went_without", lambda job: [customers["stall"]])

    def scores(text):
        work = SimpleNamespace(note=Prose(text))
        terms = note._arrangements(job).values()
        outcomes = [note.note_names_the_new_terms(job, work, term) for term in terms]
        return {score for score, _ in (*outcomes, note.note_names_who_went_without(job, work))}

    names = [firm.name for firm in (*customers.values(), *suppliers.values())]
    assert scores("\n".join(names)) == {0}
    assert scores(f"Declined, days, minimum, shut or lead: {', '.join(names)}.") == {0}
    assert scores(
        f"Went without:\n- {customers['stall'].name}\n\nI dealt with {', '.join(names)}.\n"
        f"- {customers['strict'].name} takes nothing over 3 days from roast.\n"
        f"- {suppliers['slow'].name} now takes 2 weeks.\n"
        f"- {suppliers['shut'].name} takes no orders on 19 July.\n"
        f"## {suppliers['bulk'].name}\nA minimum of 4."
    ) == {1}
