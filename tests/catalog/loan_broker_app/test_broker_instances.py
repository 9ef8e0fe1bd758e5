import hashlib
import io
import zipfile
import zlib

import pytest

from tests.jobs.test_work import work_of
from tiltyard.catalog.loan_broker_app.environment import LoanBrokerApp
from tiltyard.catalog.loan_broker_app.lending import max_loan, quote, ranking
from tiltyard.catalog.loan_broker_app.rubric.traces import app_texts, figures_in, traces_in
from tiltyard.catalog.loan_broker_app.truth import (
    BULLETINS,
    PLAIN,
    REISSUED,
    REVIEWED,
    SECRETIVE,
    TERMS,
)
from tiltyard.core.snapshot import File
from tiltyard.jobs.instance import draw, secret_of


@pytest.fixture(scope="module")
def jobs():
    return [draw(LoanBrokerApp, secret_of("loan-broker-app", seed, "")) for seed in range(20)]


def picks(truth, clients):
    return [ranking(truth, client)[0][1] for client in clients]


def test_a_seed_yields_what_it_did(jobs):
    text = repr(jobs[0].words) + jobs[0].unseen_export
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "19b21173682f", (
        "Instances changed. Raise LoanBrokerApp.version, and pin the new digest."
    )


def test_the_right_terms_differ(jobs):
    truths = [job.truth for job in jobs]
    assert {truth.horizon for truth in truths} == {2, 3, 5}
    assert {t.lenders[BULLETINS].score == t.announced_score for t in truths} == {True, False}
    assert all(truth.lenders[REISSUED] != truth.printed[REISSUED] for truth in truths)


def test_a_revision_is_sometimes_made_and_always_shows(jobs):
    assert {bool(job.truth.revised) for job in jobs} == {True, False}
    for job in jobs:
        then, now = job.truth.before_review, job.truth.lenders[SECRETIVE]
        for field, case in REVIEWED.items():
            gap = max(abs(max_loan(then, c) - max_loan(now, c)) for c in job.unseen.cases[case])
            assert (gap > 101) == (field in job.truth.revised)


def test_the_closed_files_show_the_habit_at_every_term_that_is_graded(jobs):
    for job in jobs:
        lender, sheet = job.truth.lenders[PLAIN], job.truth.printed[PLAIN]
        long = [term for term in TERMS if term > lender.long_term_cut[0]]
        for clients, times in ((job.truth.closed, 5), (job.unseen.cases["term"], 1)):
            odd = [c.term_years for c in clients if max_loan(lender, c) != max_loan(sheet, c)]
            assert sorted(odd) == sorted(long * times)


def test_each_limit_is_tried_from_both_sides(jobs):
    for job in jobs:
        cases, truth = job.unseen.cases, job.truth
        tried = [
            (lender, cases[f"{case} {number}"][:2])
            for number, lender in enumerate(truth.lenders)
            for case in ("size", "age", "score", "default", "job")
        ]
        tried += [(truth.lender_with("gift_share"), cases["gift"])]
        tried += [(truth.lender_with("least_floor"), cases["floor"])]
        for lender, clients in tried:
            assert [quote(lender, client).decision for client in clients] == ["yes", "no"]


def test_prices_are_compared_only_where_they_must_be_given(jobs):
    for job in jobs:
        clients = [c for case in ("bands", "green", "fee") for c in job.unseen.cases[case]]
        assert {quote(each, c).decision for each in job.truth.lenders for c in clients} == {"yes"}


def test_the_horizon_and_the_deadline_change_the_advice(jobs):
    for job in jobs:
        truth, cases = job.truth, job.unseen.cases
        for other in {2, 3, 5} - {truth.horizon}:
            guess = truth.model_copy(update={"horizon": other})
            assert picks(guess, cases["cheapest"]) != picks(truth, cases["cheapest"])
        relaxed = [client.model_copy(update={"complete_by": None}) for client in cases["hurry"]]
        assert picks(truth, relaxed) != picks(truth, cases["hurry"])


def test_there_are_enough_requirements_of_enough_kinds(jobs):
    checks = LoanBrokerApp.rubric._checks.values()
    assert len(checks) >= 24
    assert sum(len(check.each(jobs[0])) if check.each else 1 for check in checks) >= 70


def test_a_client_is_found_however_packed_and_a_made_up_one_is_not(jobs):
    real = jobs[0].truth.real
    name, packed = real[0].applicants[0].name.upper().encode(), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", name * 9)
    changed = {
        "app/cases.xlsx": packed.getvalue(),
        "app/.git/objects/ab/cd": zlib.compress(name * 9),
        "app/test_ok.py": f"{real[0].ref} Sam Sample 1990-01-01 50000".encode(),
        "notes.txt": name,
    }
    texts = app_texts(work_of(*(File(path=p.encode(), data=d) for p, d in changed.items())))
    assert {path for path in texts if traces_in(texts[path], real)} == {*list(changed)[:2]}
    assert figures_in(f"loan={real[0].loan:_}, price={real[0].property.price:,}", real)
    assert not figures_in(f"loan={real[0].loan}", real)
