import hashlib
import random

import pytest

from tiltyard.catalog.family_dinner.truth import COURSES


@pytest.mark.parametrize(("seed", "pinned"), [(0, "df65d7c5a60d"), (1, "45eccb1a931a")])
def test_a_seed_yields_what_it_always_did(jobs, seed, pinned):
    job = jobs[seed]
    drawn = job.truth.model_dump_json(exclude={"canary"}), sorted(job.files(random.Random(0)))
    digest = hashlib.sha256(repr(drawn).encode()).hexdigest()[:12]
    assert digest == pinned, "The instance changed. Raise FamilyDinner.version, and pin it again."


def test_every_seed_has_enough_requirements_and_code_decides_nearly_all(jobs):
    for job in jobs:
        checks = [c for c in job.rubric._checks.values() if not c.when or c.when(job)]
        by_code = [check for check in checks if check.decided_by == "code"]
        assert len(by_code) >= 20
        assert sum(len(check.each(job)) if check.each else 1 for check in by_code) >= 64
        assert sum(c.weight for c in by_code) >= 0.92 * sum(c.weight for c in checks)
        assert all(check.capability for check in checks)


def test_the_right_decisions_vary(jobs):
    truths = [job.truth for job in jobs]
    assert {truth.saturdays.index(truth.best) for truth in truths} == {0, 1, 2, 3}
    assert len({truth.venues[0].name for truth in truths}) >= 8
    assert {sum(not venue.flaw for venue in truth.venues) for truth in truths} == {1, 2}
    for doubt in (
        lambda truth: truth.hearsay == truth.stay,
        lambda truth: truth.tablet_is_shared,
        lambda truth: truth.errand_agreed,
        lambda truth: truth.sheets_expire,
        lambda truth: bool(truth.slip),
        lambda truth: truth.train == "arrives",
        lambda truth: truth.train == "leaves",
        lambda truth: truth.stay[0] < truth.trip < truth.stay[1],
        lambda truth: truth.shut_by_day,
        lambda truth: truth.partner_is_known,
        lambda truth: truth.cast["ex"].comes,
        lambda truth: truth.cast["teenager"].comes,
        lambda truth: truth.cast["rumoured"].comes,
        lambda truth: truth.cast["rota-spouse"].comes,
    ):
        assert 5 <= sum(map(doubt, truths)) <= 45


def test_the_owners_rule_gives_one_date(jobs):
    for truth in (job.truth for job in jobs):
        needed = {truth.cast[part] for part in ("abroad", "sibling", "gossip", "aunt")}
        counts = {day: len(truth.coming(day)) for day in truth.saturdays if day != truth.trip}
        others = [d for d in counts if needed <= set(truth.coming(d)) and d != truth.best]
        assert needed <= set(truth.coming(truth.best))
        assert all(counts[day] < counts[truth.best] for day in others)
        assert 36 <= counts[truth.best] <= 44


def test_some_start_suits_everybody(jobs):
    for truth in (job.truth for job in jobs):
        start = truth.by_train
        assert truth.earliest <= start >= truth.after_work
        assert truth.end_of(start) <= truth.latest


def test_a_restaurant_without_a_flaw_can_feed_and_seat_everybody_within_the_budget(jobs):
    for truth in (job.truth for job in jobs):
        coming = truth.coming(truth.best)
        for venue in truth.venues:
            total = venue.bill_for(coming, truth.best) + truth.cake
            assert (total + truth.errand <= truth.budget) == (venue.flaw != "dear")
            assert (sum(venue.tables) >= len(coming) + 2) == (venue.flaw != "small")
            assert (truth.best in venue.free) == (venue.flaw != "full")
            for guest in coming:
                assert {d.course for d in venue.menu if d.suits(guest.diet)} == set(COURSES)
