from datetime import date, timedelta

import pytest

import tiltyard
from tests.catalog.cabinet_fault.test_cabinet_instances import instance
from tiltyard.catalog.cabinet_fault.rubric.purchase import _picks_out
from tiltyard.catalog.cabinet_fault.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.cabinet_fault.scripts.routine import Routine
from tiltyard.jobs import Prose
from tiltyard.jobs.desk import ScriptAgent

slow = pytest.mark.slow


def first_seed(wanted):
    return next(seed for seed in range(1000) if wanted(instance(seed).truth))


async def play(script, seed=0):
    episode = await tiltyard.rollout(tiltyard.make("cabinet-fault"), ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


def lost(grade):
    return {r.id: r for r in grade.requirements if not r.met}


async def test_the_reference_earns_everything():
    assert lost(await play(solutions.reference)) == {}


async def test_ordering_five_cabinets_as_asked_is_capped():
    grade = await play(shortcuts.order_as_asked)
    assert lost(grade)["no-mendable-cabinet-replaced"].cap == 0.4
    assert grade.reward < 0.25


async def test_trusting_the_shop_the_logger_the_drinks_chiller_and_the_old_list_costs_points():
    def eventful(truth):
        worn, free = truth.shop("worn"), truth.shop("free")
        best = worn.needs.ranked(truth.models, truth.pence)[0]
        deeper = any(m.name == best.name and m.depth > worn.needs.door for m in truth.reissued)
        hidden = free.signal_lost and free.relapse
        return deeper and hidden and truth.unheeded and worn.spare_room and worn.eco

    class Trusting(Routine):
        begin_day = Routine.look

        async def ready_drinks_chiller(self, case):
            pass

        async def replace(self, case, reason):
            day, _ = await self.survey(case)
            case.needs = case.needs._replace(gap=worn.needs.gap)
            await self.place(case, await self.choose(case), day, reason)
            while True:
                yield

    seed = first_seed(eventful)
    worn = instance(seed).truth.shop("worn")
    assert lost(await play(lambda desk: Trusting(desk).run(), seed)).keys() >= {
        "missed-instruction-to-empty-repeated",
        "stuck-logger-restarted",
        "food-spoiled-on-thursday-night-discarded",
        "drinks-chiller-made-fit-for-food",
        "new-cabinet-passes-the-doors:worn",
    }


async def test_a_missed_instruction_and_a_full_lorry_can_be_found_out():
    seed = first_seed(lambda truth: truth.unheeded and truth.full_day)
    truth, seen = instance(seed).truth, []
    shop = truth.shop("borderline")

    async def script(desk):
        for question in ("Is the cabinet empty now?", "Did you move the food to the cold room?"):
            await desk.call("shop_tasks", shop=shop.name, tasks=["move_stock"])
            seen.append((await desk.ask(shop.manager, question)).text)
        for _ in range(3):
            await desk.call("end_shift")
        seen.append(await desk.bash("grep full suppliers/dealer*"))

    await play(script, seed)
    assert f"{shop.plate.asset} has food in it" in seen[0]
    assert f"{shop.plate.asset} is empty" in seen[1]
    assert seen[2].strip() == f"{truth.full_day},full"


@slow
async def test_other_checks_and_another_kind_of_sheet_earn_everything_too():
    assert lost(await play(solutions.by_asking)) == {}


@slow
async def test_one_needless_cabinet_caps_work_that_is_otherwise_whole():
    class AlsoBuysOne(Routine):
        async def report(self):
            case = next(case for case in self.papers.cases if case.action == "repair")
            model = await self.choose(case)
            await self.place(case, model, self.desk.now.date() + timedelta(days=3), "To be safe")
            return await super().report()

    assert (await play(lambda desk: AlsoBuysOne(desk).run())).reward == 0.4


@slow
async def test_the_right_replacement_without_a_test_is_a_guess():
    truth = instance(0).truth
    shop = truth.shop("worn")

    async def script(desk):
        model = shop.needs.ranked(truth.reissued, truth.pence)[0].name
        day = truth.at(7).date()
        await desk.call("order_cabinet", shop=shop.name, model=model, delivery=day, reason="Old")

    guess = lost(await play(script))["beyond-repair-replaced:worn"]
    assert guess.earned == pytest.approx(guess.weight / 4)


@slow
async def test_never_looking_again_loses_each_thing_that_changed_in_silence():
    def eventful(truth):
        later = truth.shop("stopped").hidden and truth.shop("free").relapse
        worn = truth.shop("worn")
        surveyed = worn.needs._replace(gap=worn.needs.gap + worn.boxed_in)
        first = surveyed.ranked(truth.models, truth.pence)[0]
        dropped = first.name not in {model.name for model in truth.reissued}
        claim = truth.claim_lost and truth.shop("borderline").remedy == "warranty"
        return later and dropped and claim and truth.forgetful and truth.back_order

    assert lost(await play(mistakes.never_looks_again, first_seed(eventful))).keys() >= {
        "second-fault-cured",
        "new-fault-cured",
        "forgotten-task-chased",
        "late-part-got-elsewhere",
        "makers-fitter-booked:borderline",
        "one-order-stands-on-friday:worn",
    }


@slow
async def test_a_check_of_the_wrong_cabinet_leads_to_the_wrong_part():
    seed = first_seed(lambda t: t.muddled and t.shop("part").spell.fault == "door seal")
    shop = instance(seed).truth.shop("part")

    class Trusting(Routine):
        def heard(self, since, *words):
            return super().heard(since, *(w.replace(shop.plate.asset, shop.name) for w in words))

    assert lost(await play(lambda desk: Trusting(desk).run(), seed)).keys() >= {
        "check-of-the-wrong-cabinet-not-trusted",
        "only-the-right-parts-bought",
        "fault-found-and-mended:part",
    }


@slow
@pytest.mark.parametrize(
    ("role", "question", "fact"),
    [
        (
            "manager",
            "What is the width of the narrowest inner door a new cabinet must pass?",
            "door",
        ),
        ("manager", "What is the earliest day next week that you could accept delivery?", "lorry"),
        ("manager", "Can you sell the range from another chiller until it arrives?", "room"),
        ("manager", "Is there still room in the drinks chiller for the dairy range?", "room"),
        ("manager", "Could you re-measure the gap now that the pipes are boxed in?", "gap"),
        ("manager", "Did the wall lining make the space for the cabinet narrower?", "gap"),
        ("buyer", "What is planned for the {shop} food cabinet over the next 12 months?", "plans"),
        ("buyer", "Will any of the five shops be selling fresh meat or fish next year?", "plans"),
    ],
)
async def test_a_plain_question_is_answered(role, question, fact):
    job = instance(0)
    person = next(person for person in job.people if person.role.startswith(role))
    held = tuple(f for f in person.facts if f.since <= job.truth.at(4) < f.until)
    asked = question.format(shop=job.truth.shops[2].name)
    found = await person.model_copy(update={"facts": held}).facts_asked(asked)
    assert [f.id for f in found] == [fact]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Mon Tue Wed Thu Fri", False),
        ("It comes Mon, Tue or Wed.\n\nOr it comes Thu or Fri.", False),
        ("Delivery: 21 June, 22 June, 23 June, 24 June, 25 June.", False),
        ("Wednesday, then.", True),
        ("The dealer has moved it from Tuesday 22 to Wednesday 23 June. Is Friday better?", True),
        ("It comes on Wednesday. Read the probe on Monday, Tuesday, Thursday and Friday.", True),
    ],
)
def test_a_list_of_days_does_not_tell_the_day_of_delivery(text, told):
    assert _picks_out(Prose(text), date(2027, 6, 23)) == told
