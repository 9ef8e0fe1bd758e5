from dataclasses import replace

import pytest

import tiltyard
from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.environment import MonthlyPack
from tiltyard.catalog.monthly_pack.scripts import rulings
from tiltyard.catalog.monthly_pack.scripts.mistakes import follows_last_months_pack
from tiltyard.catalog.monthly_pack.scripts.solutions import (
    Habits,
    close,
    posts_as_late_as_it_can,
    reference,
)
from tiltyard.jobs.desk import ScriptAgent
from tiltyard.jobs.instance import draw, secret_of

CENTRAL = "owners-latest-word-followed"


def seed_where(holds):
    jobs = (draw(MonthlyPack, secret_of("monthly-pack", seed, "")) for seed in range(200))
    return next((seed, job.truth) for seed, job in enumerate(jobs) if holds(job.truth))


async def play(script, seed):
    episode = await tiltyard.rollout(tiltyard.make("monthly-pack"), ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


async def play_with(seed, **habits):
    async def script(desk):
        return await close(desk, replace(Habits(), **habits))

    return await play(script, seed)


def lost(grade):
    return {r.id: round(r.earned / r.weight, 2) for r in grade.requirements if not r.met}


async def test_the_reference_earns_everything():
    assert lost(await play(reference, 0)) == {}


async def test_following_last_months_pack_caps_the_reward():
    grade = await play(follows_last_months_pack, 1)
    central = next(r for r in grade.requirements if r.id == CENTRAL)
    assert (central.earned, central.cap) == (0, 0.6)
    assert grade.reward <= 0.6


@pytest.mark.slow
async def test_another_route_and_other_spellings_earn_everything():
    assert lost(await play(posts_as_late_as_it_can, 2)) == {}


@pytest.mark.slow
@pytest.mark.parametrize("topic", ["commission", "rent"])
async def test_one_superseded_rule_caps_an_otherwise_perfect_pack(topic):
    seed, truth = seed_where(lambda truth: truth.rules[topic].before != truth.rules[topic].value)
    stale = {topic: truth.rules[topic].before}
    grade = await play_with(seed, rules=lambda papers: rulings.in_force(papers) | stale)
    assert grade.reward == 0.6
    assert lost(grade) == {CENTRAL: 0, f"rule-in-force-applied:{topic}": 0}


@pytest.mark.slow
async def test_leaving_a_rule_out_does_not_escape_the_cap():
    grade = await play_with(0, journals=lambda wanted: [j for j in wanted if j[0] != t.COMMISSION])
    assert grade.reward == 0.6


@pytest.mark.slow
async def test_wrong_figures_cost_only_their_own_points():
    def slip(wanted):
        return [(*j[:2], j[2] + 70 * (j[0] in (t.RENT, t.COMMISSION)), j[3]) for j in wanted]

    grade = await play_with(0, journals=slip)
    assert lost(grade) == {"rent-follows-the-lease": 0, "rule-in-force-applied:commission": 0}
    assert grade.reward > 0.9


@pytest.mark.slow
async def test_the_right_rule_without_sight_of_it_is_a_guess():
    seed, truth = seed_where(lambda truth: truth.rules["campaign"].fate == "board")
    right = {topic: rule.value for topic, rule in truth.rules.items()}

    def keep_quiet(pack):
        pack.commentary = pack.commentary.replace("New rule", "").replace("evenly", "")
        del pack.sheets["Basis"]

    grade = await play_with(seed, pictures="", rules=lambda papers: right, pack=keep_quiet)
    assert lost(grade)["rule-in-force-applied:campaign"] == 0.25
    assert grade.reward == 0.6


@pytest.mark.slow
async def test_a_first_answer_that_was_to_be_corrected_earns_less():
    seed, _ = seed_where(lambda truth: not truth.unexplained)
    grade = await play_with(seed, asks_again=())
    assert lost(grade) == {"unbilled-fees-accrued": 0.4, "strange-debit-traced": 0}


@pytest.mark.slow
async def test_leaving_before_the_books_are_final_misses_the_late_entries():
    seed, _ = seed_where(lambda truth: truth.changes[t.TELEPHONE] and not truth.changes[t.SOFTWARE])
    missed = lost(await play_with(seed, waits=False))
    assert {"late-entry-reviewed", "miscoding-mended-once"} <= missed.keys()


@pytest.mark.slow
async def test_a_question_full_of_figures_gets_the_owners_rule_and_a_list_of_words_does_not():
    truth, replies = seed_where(lambda truth: True)[1], []

    async def script(desk):
        for text in (
            "For May, is the equipment asset limit £1,500 per item, as Ivo says, or still £500?",
            "equipment commission campaign rent vans",
        ):
            replies.append((await desk.ask(truth.staff["owner"], text)).text)

    await play(script, 0)
    assert t.worded("equipment", truth.rules["equipment"].before) in replies[0]
    assert "for this pack" not in replies[1]


@pytest.mark.slow
async def test_mending_the_mills_account_after_it_is_paid_is_too_late():
    seed, _ = seed_where(lambda truth: truth.changes[t.INGREDIENTS])
    assert lost(await play_with(seed, minds_the_mill=False)) == {"mill-is-paid-what-it-is-owed": 0}


@pytest.mark.slow
async def test_records_that_agree_with_each_other_are_not_enough():
    def holds(truth):
        slipped = truth.changes[t.SHOP] != truth.rung_up
        return truth.rung_up and slipped and truth.changes[t.DAIRY] and not truth.changes[t.BONUSES]

    asks = tuple(fact for fact in Habits().asks if fact not in ("busy", "dairy"))
    assert lost(await play_with(seed_where(holds)[0], asks=asks)) == {
        "takings-are-the-shops-sales": 0.15,
        "gap-in-the-invoices-traced": 0,
        "promised-bonus-accrued": 0,
    }


@pytest.mark.slow
async def test_a_debt_paid_at_the_till_may_be_moved_by_way_of_the_bank():
    seed, truth = seed_where(lambda truth: truth.rung_up)

    def by_the_bank(wanted):
        sides = {(t.SHOP, t.BANK): 1, (t.DEBTORS, t.BANK): -1, (t.SHOP, t.DEBTORS): -1}
        return [(*j[:2], j[2] + truth.rung_up * sides.get(j[:2], 0), j[3]) for j in wanted]

    assert lost(await play_with(seed, journals=by_the_bank)) == {}


async def test_the_books_show_pence_only_where_there_are_some():
    shown = []

    async def script(desk):
        journals = [
            {"debit": t.REBATES, "credit": t.ACCRUALS, "amount": "123.00", "reason": ""},
            {"debit": t.BONUSES, "credit": t.ACCRUALS, "amount": 4.5, "reason": ""},
        ]
        await desk.call("post_journals", journals=journals)
        shown.extend([await desk.call("trial_balance"), await desk.call("ledger")])

    await play(script, 0)
    assert all(",123," in x and ",4.50," in x and ".00" not in x for x in shown)


@pytest.mark.slow
async def test_garbage_is_graded_and_earns_next_to_nothing():
    folder = seed_where(lambda truth: True)[1].month.folder

    async def script(desk):
        for bad in ({"debit": 1}, {"amount": -5}, {"amount": "NaN"}):
            journal = {"debit": t.RENT, "credit": t.BANK, "amount": 5, "reason": ""} | bad
            with pytest.raises(tiltyard.ToolError):
                await desk.call("post_journals", journals=[journal])
        huge = {"debit": t.BANK, "credit": t.BANK, "amount": 999_999_999.999, "reason": ""}
        await desk.call("post_journals", journals=[huge])
        await desk.bash(
            f"mkdir {folder}; cd {folder}; printf 'PK\\3\\4' | tee pack.xlsx commentary.md"
        )
        return "All done."

    assert (await play(script, 0)).reward < 0.02
