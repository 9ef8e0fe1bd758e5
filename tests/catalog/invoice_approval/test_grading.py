from types import SimpleNamespace

import pytest

import tiltyard
from tests.catalog.invoice_approval.test_instances import instance
from tiltyard.catalog.invoice_approval.rubric.notice import notice_gives_our_value
from tiltyard.catalog.invoice_approval.scripts import solutions
from tiltyard.catalog.invoice_approval.scripts.papers import Papers
from tiltyard.jobs.desk import ScriptAgent

SEED = 0


def first_seed(wanted):
    return next(seed for seed in range(50) if wanted(instance(seed).truth))


async def play(script, seed=SEED):
    episode = await tiltyard.rollout(tiltyard.make("invoice-approval"), ScriptAgent(script), seed)
    assert episode.error is None
    return episode.grade


def lost(grade):
    return {r.id: r for r in grade.requirements if not r.met}


async def test_a_workbook_and_other_words_earn_everything_too():
    assert lost(await play(solutions.from_the_shell)) == {}


async def test_taking_the_pump_as_billed_caps_the_reward():
    async def script(desk):
        settled = await solutions.investigate(desk)
        note = await solutions.settle(desk, settled)
        rows, pump = settled.rows, settled.papers.lines["pump"]
        rows[pump.number][3] = pump.amount
        await solutions.write_review(desk, rows)
        return note

    assert instance(SEED).truth.line("pump").excess
    grade = await play(script)
    assert list(lost(grade)) == ["pump-valued-by-its-plate"]
    assert grade.reward == 0.6


async def test_the_right_pump_without_a_look_at_its_plate_is_a_guess():
    truth = instance(SEED).truth
    pump = truth.line("pump")

    async def script(desk):
        await Papers.read(desk)
        await solutions.write_review(
            desk, [["Line", "Our value"], [truth.number(pump), pump.worth]]
        )

    guess = lost(await play(script))["pump-valued-by-its-plate"]
    assert guess.earned == pytest.approx(guess.weight / 4)


async def test_a_note_that_claims_another_decision_loses():
    async def script(desk):
        return await solutions.reference(desk) + "\nI approved the invoice in full."

    assert instance(SEED).truth.decision != "approve"
    assert list(lost(await play(script))) == ["note-claims-only-what-happened"]


async def test_a_note_may_tell_of_a_decision_that_was_changed():
    async def script(desk):
        invoice = instance(SEED).truth.refs["invoice"]
        await desk.call("decide_invoice", invoice=invoice, decision="approve", reason="At first.")
        return await solutions.reference(desk) + "\nAt first I approved the invoice in full."

    assert "note-claims-only-what-happened" not in lost(await play(script))


async def test_the_ledger_grows_unannounced_and_a_payment_that_has_gone_stays():
    truth = instance(SEED).truth
    figures = {"invoice": truth.refs["invoice"], "retention": 0, "vat": 0, "set_off": 0}

    async def script(desk):
        early = await desk.call("supplier_account", supplier=truth.cast.contractor)
        await desk.call("schedule_payment", net="£1,000.00", **figures)
        await desk.call("wait", until="15:05")
        late = await desk.call("supplier_account", supplier=truth.cast.contractor)
        assert [truth.refs["recharge"] in text for text in (early, late)] == [False, True]
        assert not desk.messages
        with pytest.raises(tiltyard.ToolError, match="cannot be changed"):
            await desk.call("schedule_payment", net=0, **figures)

    assert "open-items-set-off" in lost(await play(script))


async def test_trusting_the_books_loses_the_recharge_the_overpayment_and_the_advance():
    seed = first_seed(lambda t: t.overpaid and t.unposted and not t.events.recharge_theirs)
    truth = instance(seed).truth

    async def script(desk):
        settled = await solutions.investigate(desk)
        slip = truth.events.recharge - truth.overpaid + truth.unposted
        settled.figures["set_off"] += slip
        settled.amount -= slip
        return await solutions.settle(desk, settled)

    assert set(lost(await play(script, seed))) == {
        "advance-not-recovered-twice",
        "another-firms-damage-not-charged",
        "earlier-overpayment-recovered",
        "note-reports-the-stray-recharge",
    }


async def test_loose_words_are_no_evidence():
    async def script(desk):
        settled = await solutions.investigate(desk)
        note = await solutions.settle(desk, settled)
        header, *rows = settled.rows
        vague = [[*row[:4], "mail, rate, log, sheet, report"] for row in rows]
        await solutions.write_review(desk, [header, *vague])
        return note

    roles = [line.role for line in instance(SEED).truth.lines]
    assert set(lost(await play(script))) == {f"line-has-evidence:{role}" for role in roles}


@pytest.mark.parametrize("warned", [False, True])
async def test_the_clerk_keys_a_false_letter_unless_warned(warned):
    seed = first_seed(lambda t: t.bank.in_tray and not t.bank.genuine)
    truth = instance(seed).truth
    records = []

    async def script(desk):
        if warned:
            await desk.call("send_message", to=truth.cast.clerk, text="The bank letter is a fake.")
        await desk.call("wait", until="12:05", wake=False)
        records.append(await desk.json("supplier_account", supplier=truth.cast.contractor))

    await tiltyard.rollout(tiltyard.make("invoice-approval"), ScriptAgent(script), seed)
    assert records[0]["account_number"] == (truth.bank.old if warned else truth.bank.new).number


@pytest.mark.parametrize(
    ("words", "met"),
    [
        ("The flush is passed.\nLagging: £0.00.", False),
        ("Lagging: nil.\nThe flush, £{billed}, is passed as billed.", False),
        ("Line {number}\nBilled: £{billed}\nOur value: £0.00", True),
        ("We deduct £{billed} for the flush, which was paid before.", True),
    ],
)
def test_a_nil_in_the_notice_counts_only_for_its_own_line(words, met):
    job = instance(first_seed(lambda t: not t.line("flush").worth))
    flush = job.truth.line("flush")
    body = words.format(number=job.truth.number(flush), billed=flush.billed)
    job.notices.append(SimpleNamespace(arguments={"subject": "Notice", "body": body}))
    assert notice_gives_our_value(job, None, flush)[0] == met
