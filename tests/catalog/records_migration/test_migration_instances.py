import hashlib
from collections import Counter

import pytest

from tiltyard.catalog.records_migration.environment import RecordsMigration
from tiltyard.jobs.instance import draw, secret_of


def instance(seed):
    return draw(RecordsMigration, secret_of("records-migration", seed, ""))


@pytest.fixture(scope="module")
def jobs():
    return [instance(seed) for seed in range(40)]


def test_a_seed_yields_what_it_did():
    job = instance(0)
    text = job.truth.model_dump_json(include={"shops", "columns", "numbers"}) + repr(job.exports)
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "37fee906dec9", (
        "Instances changed. Raise RecordsMigration.version, and pin the new digest."
    )


@pytest.mark.parametrize(
    "ruling",
    [
        *("numbers", "zero_rate", "term_months", "blank_consent", "write_offs", "twins"),
        *("pointers", "huge_rates", "new_letter_means", "accountant_forgets"),
        *("two_out", "refunded_deposits", "dead_hirers"),
    ],
)
def test_no_ruling_is_a_safe_guess(jobs, ruling):
    assert max(Counter(getattr(job.truth, ruling) for job in jobs).values()) <= 34


def test_the_unseen_shops_have_every_setting_that_the_visible_one_lacks(jobs):
    for own, *others in (job.truth.shops for job in jobs):
        for setting in ("order", "money", "code_page"):
            assert {getattr(shop, setting) for shop in others} - {getattr(own, setting)}


def test_the_answers_hold_together(jobs):
    for books in (books for job in jobs[:8] for books in job.books):
        assert len({record.id for record in books.records}) == len(books.records)
        moved = {record.id: record for record in books.records if record.fate == "moved"}
        for record in moved.values():
            parent = record.new.get("customer_id") or record.new.get("hire_id")
            assert parent is None or parent in moved, record


def test_nobody_has_two_of_one_instrument_out_by_chance(jobs):
    for books in (books for job in jobs[:8] for books in job.books):
        out = Counter(
            (record.new["customer_id"], record.new["instrument"])
            for record in books.records
            if record.kind == "hires" and record.case != "two_of_a_kind_ruled"
            if not record.new["ended"]
        )
        assert max(out.values()) == 1


def test_every_case_has_a_requirement_and_there_are_enough(jobs):
    for job in jobs[:8]:
        checks = job.rubric._checks
        cases = {r.case.replace("_", "-") for books in job.books for r in books.records if r.case}
        assert cases <= checks.keys()
        assert len(checks) >= 24
        assert sum(len(check.each(job)) if check.each else 1 for check in checks.values()) >= 70
