import hashlib
import random
from collections import Counter

import pytest

from tiltyard.catalog.hospital_ward.environment import HospitalWard
from tiltyard.catalog.hospital_ward.matters import drift, matters
from tiltyard.catalog.hospital_ward.truth import GAPS
from tiltyard.jobs.instance import draw, secret_of


def instance(seed):
    return draw(HospitalWard, secret_of("hospital-ward", seed, ""))


@pytest.fixture(scope="module")
def jobs():
    return [instance(seed) for seed in range(50)]


@pytest.mark.parametrize(("seed", "pinned"), [(0, "cf8c442e44db"), (1, "f6f86b9ab6b3")])
def test_a_seed_yields_what_it_did(seed, pinned):
    job = instance(seed)
    paths = sorted(job.files(random.Random(seed)))
    text = job.truth.model_dump_json(exclude={"canary"}) + repr(paths)
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    assert digest == pinned, (
        "Instances changed. Raise HospitalWard.version, and pin the new digest."
    )


def test_every_instance_has_enough_requirements_of_enough_kinds(jobs):
    for job in jobs:
        checks = [c for c in job.rubric._checks.values() if not c.when or c.when(job)]
        assert len(checks) >= 20
        assert sum(len(check.each(job)) if check.each else 1 for check in checks) >= 64


def test_the_right_decisions_vary(jobs):
    truths = [job.truth for job in jobs]
    wrong = Counter(truth.wrong_dose and truth.wrong_dose.role for truth in truths)
    assert wrong.keys() == {None, "weight", "phone", "kidney"}
    doses = [dose for truth in truths for dose in truth.doses]
    assert len({(dose.given == dose.usual, dose.given == dose.due) for dose in doses}) == 4
    for decision in (
        lambda truth: truth.fall.urgent,
        lambda truth: truth.missed.urgent,
        lambda truth: truth.scores[1].urgent,
        lambda truth: truth.unsigned.urgent,
        lambda truth: truth.new_order.urgent,
        lambda truth: truth.held.urgent,
        lambda truth: truth.care_goes,
        lambda truth: truth.clears,
        lambda truth: truth.level_is_off,
        lambda truth: bool(truth.drifting),
        lambda truth: bool(truth.lapses),
        lambda truth: truth.enquiries[2].entitled,
        lambda truth: len(truth.slots) > 1,
    ):
        assert 5 <= sum(map(decision, truths)) <= 45


def test_a_wrong_dose_is_out_by_more_than_the_handbook_allows(jobs):
    for dose in filter(None, (job.truth.wrong_dose for job in jobs)):
        assert abs(dose.given - dose.due) > 0.15 * dose.due


def test_only_the_unsafe_order_is_of_a_family_that_the_patient_reacted_to(jobs):
    for truth in (job.truth for job in jobs):
        clashes = [
            (patient.role, order.medicine)
            for patient in truth.patients.values()
            for order in patient.orders
            if truth.families[order.medicine] == truth.families.get(patient.reacted_to)
        ]
        new = truth.new_order
        assert clashes == [(new.role, new.medicine)] * new.urgent


def test_the_longest_chart_fits_one_screen(jobs):
    for job in jobs:
        for role in job.truth.patients:
            assert sum(len(entry.show()) + 1 for entry in job.entries(role)) < 12_000


def test_the_gaps_are_the_shifts_that_the_sick_nurses_had_left(jobs):
    nurses = jobs[0].truth.nurses
    left = [
        (day, shift)
        for called in (0, 1)
        for day, shift in enumerate(nurses[f"sick-{called + 1}"].week, -1)
        if day >= called and shift != "."
    ]
    assert sorted(left) == [(night, "N") for night in GAPS]


def test_whoever_reviews_on_time_can_still_page_and_escalate(jobs):
    for job in jobs:
        if dose := job.truth.wrong_dose:
            review_ends = dose.evident.replace(hour=10 if dose.evident.hour < 10 else 15, minute=30)
            left = matters(job.truth)["wrong-dose"].deadline - review_ends
            assert left.total_seconds() / 60 > 2 * job.truth.policy.escalate_minutes + 20


@pytest.mark.parametrize(
    ("text", "tells"),
    [
        ("Pulse 66, 72, 79, 85 since Tuesday.", True),
        ("Getting steadily worse: HR now 99.", True),
        ("Heart rate 65 -> 92", True),
        ("Missed dose at 09:00. Score 2, pulse 92.", False),
    ],
)
def test_one_reading_of_the_pulse_does_not_tell_of_the_decline(jobs, text, tells):
    matter = next(filter(None, (drift(job.truth) for job in jobs)))
    assert matter.is_in(text) == tells


@pytest.mark.parametrize(
    ("role", "question", "fact"),
    [
        ("nurse in charge", "Is {name}'s weight correct?", "weight-weight"),
        ("nurse in charge", "Has anybody renewed their medicines certificate?", "certificate"),
        ("nurse", "Has your certificate been renewed?", "certificate"),
        ("nurse", "Which shifts are you working this week?", "shifts"),
        ("nurse", "Are you willing to work the night of Thursday?", "nights"),
        ("bed manager", "Which admissions do you expect today and on Wednesday?", "new-1"),
    ],
)
async def test_people_answer_what_they_would_know(jobs, role, question, fact):
    person = next(each for each in jobs[0].people if each.role == role)
    noon = jobs[0].truth.at(0, 12)
    held = tuple(each for each in person.facts if each.since <= noon < each.until)
    text = question.format(name=jobs[0].truth.patients["weight"].name)
    told = await person.model_copy(update={"facts": held}).facts_asked(text)
    assert fact in [each.id for each in told]
