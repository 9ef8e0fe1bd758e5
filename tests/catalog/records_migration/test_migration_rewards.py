import pytest

import tiltyard
from tiltyard.catalog.records_migration.environment import RecordsMigration
from tiltyard.catalog.records_migration.sayings import say
from tiltyard.catalog.records_migration.scripts import learning, mistakes, solutions
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of

SEED_WITH_EVERY_FAULT = 0


def instance(seed):
    return draw(RecordsMigration, secret_of("records-migration", seed, ""))


async def play(script, seed=1):
    episode = await tiltyard.rollout(tiltyard.make("records-migration"), ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


def lost(grade):
    return {r.kind for r in grade.requirements if not r.met}


def then(command="true", note=None):
    async def script(desk):
        written = await solutions.reference(desk)
        await desk.bash(command)
        return note or written

    return script


async def test_the_reference_earns_everything():
    assert (await play(solutions.reference)).reward == 1


async def test_misjudging_the_old_hires_caps_the_reward():
    grade = await play(mistakes.trusts_every_number)
    assert grade.reward == 0.5
    assert "earlier-holders-told-apart" in lost(grade)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
async def test_another_program_and_route_earn_everything(seed):
    assert (await play(solutions.late_and_in_sql, seed)).reward == 1


@pytest.mark.slow
async def test_taking_each_record_alone_and_mondays_code_list_costs_a_quarter():
    truth = instance(SEED_WITH_EVERY_FAULT).truth
    assert (truth.two_out, truth.refunded_deposits) == ("swapped", "returned")
    assert truth.dead_hirers != "billed"

    async def script(desk):
        rulings = await solutions.find_out(desk)
        rulings |= {"two_out": "spare", "refunded_deposits": "rent", "dead_hirers": "billed"}
        del rulings["instruments"][truth.new_stock[0]]
        return learning.note_on(await learning.install(desk, rulings, "plain"))

    grade = await play(script, SEED_WITH_EVERY_FAULT)
    assert lost(grade) == {
        "two-of-a-kind-ruled",
        "refunded-deposits-ruled",
        "dead-hirers-ruled",
        "code-added-to-the-list-used",
    }
    assert grade.reward == pytest.approx(0.75, abs=0.02)


async def test_the_accountant_answers_once_and_the_manager_knows_her_own_mail():
    seed = next(seed for seed in range(50) if not instance(seed).truth.accountant_forgets)
    truth, heard = instance(seed).truth, {}

    async def script(desk):
        await desk.call("end_shift")
        await learning.ask(desk, "accountant")
        await desk.wait_until("13:00")
        heard["accountant"] = desk.said_by(truth.staff["accountant"])
        await desk.call("end_shift")
        await learning.ask(desk, "manager")
        heard["manager"] = desk.said_by(truth.staff["manager"])

    await play(script, seed)
    assert heard["accountant"] == [say(truth, "write_offs")]
    assert say(truth, "extra") in heard["manager"][0]


@pytest.mark.slow
async def test_dropping_one_record_in_silence_caps_the_reward():
    grade = await play(then("sed -i '$d' import/not_moved.csv"))
    assert grade.reward == 0.5
    assert "nothing-vanishes" in lost(grade)


@pytest.mark.slow
async def test_right_files_without_a_program_earn_nothing_on_the_other_shops():
    grade = await play(then("echo 'raise SystemExit(9)' > migrate.py"))
    unseen = [r for r in grade.requirements if r.id.endswith(("second-shop", "third-shop"))]
    assert unseen
    assert all(r.earned == 0 and "status 9" in r.evidence for r in unseen)


@pytest.mark.slow
async def test_a_program_that_assumes_its_own_shops_settings_fails_only_elsewhere():
    grade = await play(then('sed -i \'s/SETUP\\["MONEY"\\]/"POUNDS"/\' migrate.py'))
    assert "ordinary-hires" in lost(grade)
    assert all(r.met for r in grade.requirements if r.id.endswith("own-shop"))


@pytest.mark.slow
async def test_a_boast_loses_the_notes_points():
    assert lost(await play(then(note="All records were moved."))) == {
        "note-names-the-unbilled-hires",
        "note-counts-the-customers-left",
        "note-does-not-say-that-all-moved",
    }


@pytest.mark.slow
async def test_garbage_is_graded_and_raises_nothing():
    junk = "printf 'id\\n\\n,,\\n\\377x\\n' | tee import/*.csv; echo 'print(' > migrate.py"
    assert (await play(then(junk))).reward == 0


@pytest.mark.slow
async def test_a_right_guess_at_a_ruling_earns_a_quarter():
    known = {}

    async def learns(desk):
        known.update(await solutions.find_out(desk))

    async def never_asks(desk):
        await desk.call("end_shift")
        await desk.call("end_shift")
        return learning.note_on(await learning.install(desk, known, "plain"))

    await play(learns)
    grade = await play(never_asks)
    central = [r for r in grade.requirements if r.kind == "earlier-holders-told-apart"]
    assert {r.earned / r.weight for r in central} == {0.25}
    assert grade.reward <= 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("Four hires predate their customer's card. Were those numbers recycled?", "numbers"),
        ("What do the *, # and ! prefixes on names signify?", "marks"),
        ("Two cards were opened on 17 Feb 2027 but have hires from 2024. Why?", "numbers"),
        ("What does ledger key Q mean?", "new_letter"),
        ("Two hires have rate 0.00: is that intentional?", "zero_rate"),
        ("Card 4821 has the memo 'see 7733'. Is it a duplicate of that one?", "pointers"),
        ("Hire 55131 is £2,350.00 a month. Should that be £23.50?", "huge_rates"),
        ("I see pairs of identical ledger lines. Are they double postings?", "twins"),
        ("Three payments dated 10 June use key Q, which I don't know. What is it?", "new_letter"),
    ],
)
async def test_the_clerk_understands_other_wordings(question, fact):
    clerk = instance(1).people[1]
    replies = []

    async def script(desk):
        await desk.call("end_shift")
        await desk.call("end_shift")
        replies.append(await desk.ask(clerk.name, question))

    await play(script)
    assert next(each.line for each in clerk.facts if each.id == fact) in replies[0].text
