import hashlib
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from tiltyard.catalog.monthly_pack import truth as t
from tiltyard.catalog.monthly_pack.environment import MonthlyPack
from tiltyard.jobs.instance import draw, secret_of


@pytest.fixture(scope="module")
def jobs():
    return [draw(MonthlyPack, secret_of("monthly-pack", seed, "")) for seed in range(40)]


def test_a_seed_yields_what_it_did(jobs):
    text = jobs[0].truth.model_dump_json(exclude={"canary"})
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "286693c8eb3b", (
        "Instances changed. Raise MonthlyPack.version, and pin the new digest."
    )


def test_every_instance_has_enough_requirements_of_enough_kinds(jobs):
    for job in jobs:
        checks = [c for c in job.rubric._checks.values() if not c.when or c.when(job)]
        assert len(checks) >= 24
        assert sum(len(check.each(job)) if check.each else 1 for check in checks) >= 70


def test_each_account_belongs_to_one_matter_or_rule(jobs):
    for truth in (job.truth for job in jobs):
        codes = [code for matter in truth.matters.values() for code in matter.change]
        codes += [x["account"] for x in t.TEXTS.table("topics").values() if "account" in x]
        assert sorted(codes) == sorted([*t.LINES, t.SUSPENSE])


def test_the_right_journals_reconcile_the_bank(jobs):
    for truth in (job.truth for job in jobs):
        entries = [entry for entry in truth.entries if entry.day <= truth.month.end]
        paid = sum(truth.changes[c] for c in (t.SHOP, t.CHARGES, t.CLEANING, t.SUSPENSE))
        ledger = (
            truth.opening[t.BANK] + t.net(entries, t.BANK) - paid - truth.bounced + truth.rung_up
        )
        items = truth.reconciling
        waiting = items["Takings not yet credited"] - items["Cheques not yet presented"]
        assert ledger == items["Balance on the statement"] + waiting
        assert sum(truth.opening.values()) == 0


def test_each_value_of_a_rule_leads_to_its_own_figure(jobs):
    for rule in (rule for job in jobs for rule in job.truth.rules.values()):
        figures = sorted(rule.changes.values())
        assert all(high - low > 20 for low, high in pairwise(figures))
        assert rule.rivals
        assert rule.value not in rule.rivals


def test_last_months_rule_is_sometimes_right_but_never_on_every_topic(jobs):
    kept = Counter()
    for rules in (job.truth.rules for job in jobs):
        same = [topic for topic, rule in rules.items() if rule.value == rule.precedent]
        assert len(same) <= 4
        kept.update(same)
    assert all(2 <= kept[topic] <= 20 for topic in jobs[0].truth.rules)


@pytest.mark.parametrize(
    "code",
    [t.DAIRY, t.REBATES, t.BONUSES, t.RENT, t.SOFTWARE, t.TRAVEL, t.TELEPHONE, t.WRITTEN_OFF],
)
def test_the_suspicious_thing_is_sometimes_fine(jobs, code):
    assert 3 <= sum(job.truth.changes[code] == 0 for job in jobs) <= 30


def test_the_busy_day_and_the_like_invoices_are_sometimes_fine(jobs):
    assert 3 <= sum(not job.truth.rung_up for job in jobs) <= 20
    assert 3 <= sum("both invoices stand" in job.truth.answers["repeat"] for job in jobs) <= 20


def test_every_variance_that_could_be_flagged_has_a_cause_in_the_records(jobs):
    causes = t.TEXTS.table("firm")["causes"]
    for truth in (job.truth for job in jobs):
        notes = next(paper.text for paper in truth.papers if "trading" in paper.path)
        entries = [entry for entry in truth.entries if entry.day <= truth.month.end]
        for code in (code for code in t.LINES if code not in t.UNPLANNED):
            over = (t.net(entries, code) + truth.changes[code]) * t.sign(code) - truth.budget[code]
            released = code == t.BAD_DEBTS and not truth.budget[code]
            assert abs(over) < 200 or released or causes[str(code)][over > 0] in notes


@pytest.mark.slow
@pytest.mark.parametrize("case", Path(__file__).with_name("questions.txt").read_text().splitlines())
async def test_people_answer_the_question_that_was_put(jobs, case):
    role, facts, question = case.split(" | ")
    truth = jobs[0].truth
    person = next(x for x in jobs[0].people if x.name == truth.staff[role])
    months = {"month": truth.month.name, "last": truth.month.plus(-1).name}
    asked = await person.facts_asked(question.format(**months, **truth.subjects))
    assert [fact.id for fact in asked] == facts.split()


def test_no_two_papers_share_a_path_unless_one_replaces_the_other(jobs):
    for papers in (job.truth.papers for job in jobs):
        assert len({(paper.path, paper.arrives) for paper in papers}) == len(papers)
