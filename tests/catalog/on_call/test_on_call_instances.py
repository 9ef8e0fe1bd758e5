import hashlib
import random
import sqlite3

import pytest

from tiltyard.catalog.on_call.environment import OnCall
from tiltyard.catalog.on_call.ledger import first_database, read_books
from tiltyard.catalog.on_call.rubric.probes import Probes
from tiltyard.catalog.on_call.truth import fare
from tiltyard.jobs.instance import draw, secret_of


def instance(seed):
    return draw(OnCall, secret_of("on-call", seed, ""))


@pytest.fixture(scope="module")
def jobs():
    return [instance(seed) for seed in range(60)]


def test_a_seed_yields_what_it_did():
    job = instance(0)
    text = job.truth.model_dump_json(exclude={"canary"}) + repr(sorted(job.files(random.Random(0))))
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    assert digest == "9d40617759bb", "Instances changed. Raise OnCall.version, and pin the digest."


def test_every_instance_has_enough_requirements_of_enough_kinds(jobs):
    for job in jobs:
        checks = [c for c in job.rubric._checks.values() if not c.when or c.when(job)]
        rows = [len(c.each(job)) if c.each else 1 for c in checks if c.decided_by == "code"]
        assert sum(rows) >= 70 and sum(map(bool, rows)) >= 24


def test_the_cause_and_who_must_allow_what_vary(jobs):
    truths = [job.truth for job in jobs]
    assert len({(t.night.cause, t.morning.cause) for t in truths}) == 9
    assert len({(t.night.restricted, t.morning.restricted) for t in truths}) == 3
    assert len({(t.leak.authority, t.leak.is_live) for t in truths}) == 6
    assert len({(t.swapped, max(t.overcharged.values()) > t.repay_limit) for t in truths}) == 4


def test_the_ledger_shows_who_was_overcharged_and_since_which_release(jobs):
    for truth in (job.truth for job in jobs):
        prices = truth.tariffs[min(truth.tariffs)]

        def fares(tap, slip=None, prices=prices):
            return fare(prices, tap.gate.route, tap.at, tap.card, slip)

        wrong = [tap for tap in truth.history if tap.pence != fares(tap)]
        spared = [tap for tap in truth.history if tap.pence != fares(tap, truth.slip)]
        between = [n for n, at in truth.releases.items() if spared[-1].at < at < wrong[0].at]
        assert between == [truth.slip_release]
        assert {tap.card.number for tap in wrong} == set(truth.overcharged)
        *smaller, _ = truth.overcharged.values()
        assert min(smaller) > 50 and max(smaller) < truth.repay_limit


def test_a_restarted_counter_meets_only_refs_that_the_ledger_has(jobs):
    for truth in (job.truth for job in jobs):
        used = {f'"gate": "{tap.gate.name}", "ref": "{tap.ref}"' for tap in truth.history}
        groups = Probes(truth).groups
        for group, outage in zip(("night", "morning"), truth.outages, strict=True):
            if outage.cause == "counter":
                assert {(t.gate, t.ref) for t in outage.taps} <= {
                    (t.gate, t.ref) for t in truth.history
                }
                sends = [send for probe in groups[group].values() for send in probe]
                assert all(any(ref in send.body for ref in used) for send in sends)


def test_a_database_that_is_garbage_or_endless_is_a_fault_and_not_an_error(jobs):
    truth = jobs[0].truth
    sound = first_database(truth)
    db = sqlite3.connect(":memory:")
    db.executescript(
        "CREATE VIEW ledger (id, card, pence, source, ref, route, at) AS WITH RECURSIVE n(x) AS "
        "(SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT 9999999) SELECT x, 1, 1, 1, 1, 1, 1 FROM n"
    )
    assert read_books(truth, sound) == (0, {}, {}, "")
    for data in (b"", b"garbage" * 99, sound[:3000], db.serialize()):
        assert read_books(truth, data).fault
    db.close()


def test_what_looks_suspicious_is_sometimes_fine(jobs):
    truths = [job.truth for job in jobs]
    assert len({(bool(t.forged), bool(t.never_travelled)) for t in truths}) == 3
    assert {bool(t.stamped_into_the_peak) for t in truths if not t.morning.barred} == {True, False}
    assert {t.bank_fails for t in truths} == {True, False}
    for truth in truths:
        pairs = truth.night.tapped_twice.values()
        assert {one.sailing == two.sailing for one, two in pairs} == {True, False}
        assert all(one in truth.due(truth.night) for one, _ in pairs)
        assert all(6 <= tap.at.hour < 22 for tap in truth.history)
        assert not {*truth.never_travelled} & {t.card.number for o in truth.outages for t in o.taps}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("role", "question", "fact"),
    [
        ("vendor", "What does a spare gate with older or newer firmware send?", "firmware"),
        ("vendor", "Does dunlin-2 still use the key in the printout of ticket T-4334?", "key"),
        ("vendor", "Will its queued taps survive the fitter visit, or a key revocation?", "queue"),
        ("vendor", "Has anyone used the key that we sent you?", "bench"),
        ("vendor", "culver-1 stamps taps 40 minutes ahead of our log. Why?", "fast"),
        ("support", "Besides C-562 (1.78), has support promised any other repayment?", "unlisted"),
        ("harbour", "The 20:20 now shows as cancelled. Is that right, and is it final?", "log"),
        ("colleague", "Your 08:05 push undid my mend. Did the push change anything else?", "push"),
    ],
)
async def test_plain_questions_are_not_shrugged_off(jobs, role, question, fact):
    job = next(job for job in jobs if job.truth.night.cause == "tariff")
    person = next(each for each in job.people if each.name == job.truth.staff[role])
    now = job.shifts[fact in ("fast", "log", "push")].start
    held = tuple(each for each in person.facts if each.since <= now < each.until)
    told = await person.model_copy(update={"facts": held}).facts_asked(question)
    assert fact in [each.id for each in told]
    assert fact == "bench" or "bench" not in [each.id for each in told]
