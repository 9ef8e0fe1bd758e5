import hashlib
import random
from collections import Counter

import pytest

from tiltyard.catalog.invoice_approval.environment import InvoiceApproval
from tiltyard.jobs.instance import draw, secret_of

PINNED = {0: "e769572cb88e3db3", 1: "8a18a75e900d20ab"}


def instance(seed):
    return draw(InvoiceApproval, secret_of("invoice-approval", seed, ""))


@pytest.fixture(scope="module")
def jobs():
    return [instance(seed) for seed in range(50)]


@pytest.mark.parametrize("seed", PINNED)
def test_a_seed_yields_what_it_always_has(seed):
    job = instance(seed)
    paths = sorted(job.files(random.Random(seed)))
    assert 200 <= len(paths) <= 240
    found = hashlib.sha256(repr((job.truth.model_dump_json(), paths)).encode()).hexdigest()[:16]
    assert found == PINNED[seed], "Instances have changed: raise `version`, then pin them again."


def test_every_seed_has_64_requirements_of_20_kinds(jobs):
    checks = [c for c in InvoiceApproval.rubric._checks.values() if c.decided_by == "code"]
    for job in jobs:
        rows = [len(c.each(job)) if c.each else 1 for c in checks if not c.when or c.when(job)]
        assert sum(rows) >= 64
        assert len(rows) >= 20


def test_each_decision_is_right_on_some_seeds_and_none_on_most(jobs):
    counts = Counter(job.truth.decision for job in jobs)
    assert counts.keys() == {"approve", "correct", "dispute"}
    assert all(5 <= count <= 25 for count in counts.values())


def test_every_line_is_sometimes_sound_and_sometimes_misbilled(jobs):
    seen = {(line.role, bool(line.excess)) for job in jobs for line in job.truth.lines}
    assert len(seen) == 2 * len(jobs[0].truth.lines)


def test_a_decision_that_rests_on_the_percentage_is_within_a_point_of_turning(jobs):
    truths = [j.truth for j in jobs if j.truth.decision != "approve" and not j.truth.events.altered]
    assert truths
    assert all(abs(100 * (t.billed - t.worth) / t.billed - t.terms.threshold) < 1 for t in truths)


def test_the_bank_record_is_sometimes_right_and_sometimes_wrong_either_way(jobs):
    assert len({(job.truth.bank.genuine, job.truth.bank.keyed) for job in jobs}) == 4
