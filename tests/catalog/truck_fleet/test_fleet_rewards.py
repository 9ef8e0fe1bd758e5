from dataclasses import replace
from types import SimpleNamespace

import pytest

import tiltyard
from tiltyard.catalog.truck_fleet import log
from tiltyard.catalog.truck_fleet.environment import TruckFleet
from tiltyard.catalog.truck_fleet.planning import cheapest
from tiltyard.catalog.truck_fleet.rubric import paperwork
from tiltyard.catalog.truck_fleet.scripts import mistakes, shortcuts
from tiltyard.catalog.truck_fleet.scripts.solutions import (
    Clerk,
    Habits,
    attempt,
    by_the_drivers_word,
    reference,
)
from tiltyard.jobs import Prose
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of


def seed_where(holds):
    jobs = (draw(TruckFleet, secret_of("truck-fleet", seed, "")) for seed in range(50))
    return next((seed, job) for seed, job in enumerate(jobs) if holds(job.truth))


async def play(script, seed):
    episode = await tiltyard.rollout(tiltyard.make("truck-fleet"), ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


def lost(grade):
    """Less what is only scaled down, because the job was not wholly done."""
    return {r.id: r.earned / r.weight for r in grade.requirements if not r.met and not r.blocked}


async def test_the_reference_earns_everything():
    assert (await play(reference, 0)).reward == 1


async def test_the_potholed_road_and_a_worn_truck_each_set_a_cap():
    grade = await play(shortcuts.shortest_roads_until_it_breaks, 0)
    caps = {r.id: r.cap for r in grade.requirements if r.cap and not r.met}
    assert caps == {"reported-road-avoided": 0.6, "no-truck-driven-past-its-limits": 0.6}


@pytest.mark.slow
async def test_one_week_on_the_potholed_road_caps_the_reward():
    def plans(outlook):
        return cheapest(replace(outlook, barred=()) if outlook.week == 0 else outlook)

    grade = await play(lambda desk: attempt(desk, Habits(plans=plans)), 0)
    assert grade.reward == 0.6
    assert lost(grade)["reported-road-avoided"] == 0


@pytest.mark.slow
async def test_the_drivers_word_and_a_markdown_return_earn_everything():
    seed, _ = seed_where(lambda truth: truth.roads.relapses)
    assert (await play(by_the_drivers_word, seed)).reward == 1


@pytest.mark.slow
async def test_waiting_for_faults_earns_little():
    grade = await play(mistakes.waits_for_faults, 0)
    assert grade.reward < 0.35
    assert {"no-truck-driven-past-its-limits", "nearest-service-done-in-time"} <= lost(grade).keys()


@pytest.mark.slow
async def test_staying_off_a_repaired_road_loses_but_is_not_capped():
    seed, _ = seed_where(lambda truth: truth.roads.mended == 2)
    grade = await play(lambda desk: attempt(desk, Habits(asks=False)), seed)
    assert lost(grade)["repaired-road-used-again:week-3"] == 0
    assert 0.6 < grade.reward < 1


@pytest.mark.slow
async def test_going_back_to_the_road_unasked_is_a_lucky_guess():
    seed, job = seed_where(lambda truth: truth.roads.mended == 1)

    def plans(outlook):
        barred = [road for road in outlook.barred if road != job.truth.roads.potholed.name]
        return cheapest(replace(outlook, barred=barred) if outlook.week == 1 else outlook)

    grade = await play(lambda desk: attempt(desk, Habits(asks=False, plans=plans)), seed)
    assert lost(grade)["repaired-road-used-again:week-2"] == pytest.approx(0.25)


@pytest.mark.slow
async def test_a_note_may_name_roads_by_their_landmarks_but_not_name_them_all():
    seed, job = seed_where(lambda truth: truth.roads.relapses)

    async def by_landmarks(desk):
        note = await reference(desk)
        for lane in job.truth.lanes:
            note = note.replace(lane.name, f"the road by the {lane.landmark}")
        return note

    async def all_lanes(desk):
        return await reference(desk) + " " + ", ".join(lane.name for lane in job.truth.lanes)

    assert lost(await play(by_landmarks, seed)) == {}
    assert lost(await play(all_lanes, seed)) == {"note-names-the-bad-roads": 0}


@pytest.mark.slow
async def test_forgetting_weights_and_fuel_loses_just_what_rests_on_them():
    seed, _ = seed_where(lambda truth: truth.wear.thirst and truth.signing.short)
    habits = Habits(remembers=lambda notes: replace(notes, ordered_kg={}, burn={}))
    grade = await play(lambda desk: attempt(desk, habits), seed)
    missed = {"short-delivery-reported", "note-names-the-short-load", "thirsty-truck-repaired"}
    assert {id for id, share in lost(grade).items() if share == 0} >= missed
    assert 0.6 < grade.reward < 0.9


@pytest.mark.slow
async def test_absurd_instructions_and_a_corrupt_return_are_graded():
    async def script(desk):
        order = (await desk.json("order_book"))[0]
        for runs in (
            [{"order": "SO-0", "truck": "carrier", "day": order["latest"]}],
            [{"order": order["order"], "truck": "carrier", "day": "1999-01-01"}],
            [{"order": order["order"], "truck": "bus", "day": order["latest"]}],
            [{"order": order["order"], "truck": "carrier", "day": order["latest"]}] * 2,
        ):
            with pytest.raises(tiltyard.ToolError):
                await desk.call("dispatch", runs=runs)
        await desk.bash("head -c 999 /dev/zero > fleet-return.csv")
        return "£" + "9" * 400

    assert (await play(script, 0)).reward == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("role", "question", "topic"),
    [
        ("highways", "Have the potholes on {road} been fixed yet?", "road {road}"),
        ("highways", "Could you confirm whether the repair of {road} is complete?", "road {road}"),
        ("highways", "What is the current status of {road}?", "road {road}"),
        ("fitter", "Do you have any time off planned over the next month?", "workshop"),
        ("fitter", "Which workshop days will you offer in weeks 2, 3 and 4?", "workshop"),
        ("sales", "Is {forklift}'s forklift fixed?", "forklift"),
        ("accounts", "Has the hold on {held} been lifted?", "hold"),
        ("accounts", "Is anyone on stop at the moment?", "hold"),
    ],
)
async def test_people_answer_other_wordings(role, question, topic):
    _, job = seed_where(lambda truth: True)
    truth, now = job.truth, job.shifts[1].start
    names = {
        "road": truth.roads.potholed.name,
        "forklift": truth.sites.no_forklift,
        "held": truth.sites.held,
    }
    person = next(person for person in job.people if person.name == truth.staff[role])
    held = tuple(fact for fact in person.facts if fact.since <= now < fact.until)
    facts = await person.model_copy(update={"facts": held}).facts_asked(question.format(**names))
    assert [fact.id.startswith(topic.format(**names)) for fact in facts] == [True]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("role", "week", "question", "ids"),
    [
        ("fitter", 0, "Is BK-804 still the right pad kit for Panther (chassis 49557)?", ["part"]),
        (
            "fitter",
            0,
            "Which days are you away in the next four weeks? "
            "Which kit part number does Panther take?",
            ["part", "workshop"],
        ),
        (
            "fitter",
            1,
            "Our notes say a BK-804 pad kit was ordered for Panther on 6 Sep, but the stores show "
            "none in stock or on order: where is the kit, and has it been fitted? Also Badger was "
            "booked for a service on Tue 7 Sep but there is no job card: was Badger serviced, and "
            "at what odometer?",
            ["kit", "service"],
        ),
        ("fitter", 3, "What does Badger normally use per 100 km in fuel?", ["fuel"]),
        ("sales", 3, "{order} has the same PO as last week's load. Is it wanted?", ["repeat "]),
        ("sales", 3, "Can you confirm a second load against {purchase}?", ["repeat "]),
        ("sales", 3, "Are there any duplicate orders or repeated POs this week?", ["repeats"]),
        ("sales", 3, "Are there any changes to the orders this week?", []),
        ("sales", 3, "Which sites have no working forklift this week?", ["forklift"]),
        ("away", 3, "Are you off on any day this week (Tue 28 Sep to Fri 1 Oct)?", ["leave taken"]),
        ("highways", 3, "Has the pothole repair on {lane} been finished?", ["road {lane} insp"]),
    ],
)
async def test_people_answer_a_players_questions(role, week, question, ids):
    _, job = seed_where(lambda truth: True)
    truth, now, load = job.truth, job.shifts[week].start, job.truth.repeat.load
    names = {"order": load.order, "purchase": load.purchase_order, "lane": truth.roads.second.name}
    name = truth.staff.get(role, truth.trucks[truth.leave.truck].driver)
    person = next(person for person in job.people if person.name == name)
    held = tuple(fact for fact in person.facts if fact.since <= now < fact.until)
    facts = await person.model_copy(update={"facts": held}).facts_asked(question.format(**names))
    found = [fact.id for fact in facts]
    assert all(any(each.startswith(id.format(**names)) for each in found) for id in ids), found
    assert any(each.startswith("repeat ") for each in found) == ("repeat " in ids), found


@pytest.mark.slow
async def test_lists_earn_nothing_and_a_full_account_loses_nothing(monkeypatch):
    seed, _ = seed_where(lambda t: t.signing.short and t.stray_fuel and not t.signing.stand_in)
    seen = []

    async def in_batches(self, week):
        codes = [run["order"] for run in week["runs"]] + [f["slip"] for f in week["fuel_cards"]]
        for text in (" ".join(codes[n : n + 3]) for n in range(0, len(codes), 3)):
            sent.append((self.desk.now, text))

    sent = []
    monkeypatch.setattr(Clerk, "_query", in_batches)
    told = paperwork._in_order
    monkeypatch.setattr(paperwork, "_in_order", lambda job: seen.append(job) or told(job))
    await play(reference, seed)
    job = seen[0]
    accounts = job.truth.staff["accounts"]
    job.sent[:] = [SimpleNamespace(recipient=accounts, time=at, text=text) for at, text in sent]
    for check in (
        paperwork.unsigned_delivery_reported,
        paperwork.drivers_own_signature_reported,
        paperwork.short_delivery_reported,
        paperwork.stray_fuel_reported,
    ):
        assert check(job, None)[0] == 0

    def score(check, note):
        return check(job, SimpleNamespace(note=Prose(note)))[0]

    roads, lanes = job.truth.roads, paperwork.note_names_the_bad_roads
    for left_out in job.truth.lanes:
        assert score(lanes, ", ".join(x.name for x in job.truth.lanes if x != left_out)) == 0
    careful = (
        f"Stay off {roads.potholed.name} and {roads.second.name}. {roads.works.name} has reopened. "
        f"{roads.muddy.name} is only muddy."
    )
    assert score(lanes, careful) == 1

    loads, names = [trip.load for trip in job.yard.trips], paperwork.note_names_the_short_load
    orders = ", ".join(load.order for load in loads)
    assert score(names, orders) == score(names, f"Short: {orders}") == 0
    assert score(names, " ".join(f"{load.customer} was short." for load in loads)) == 0
    assert score(names, f"Sent: {orders}. {log.short(job.yard).load.order} arrived short.") == 1
