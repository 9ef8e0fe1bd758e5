import hashlib
import itertools
import random
from dataclasses import replace

import pytest

from tiltyard.catalog.coffee_roaster.environment import CoffeeRoaster
from tiltyard.catalog.coffee_roaster.roasting import Plan, Run
from tiltyard.catalog.coffee_roaster.rubric import marking
from tiltyard.catalog.coffee_roaster.search import best_plan, schedule
from tiltyard.catalog.coffee_roaster.unseen import BUSY
from tiltyard.catalog.coffee_roaster.week import Lot
from tiltyard.jobs.instance import draw, secret_of


def instance(seed):
    return draw(CoffeeRoaster, secret_of("coffee-roaster", seed, ""))


@pytest.fixture(scope="module")
def jobs():
    return [instance(seed) for seed in range(30)]


def run_of(week, believed=None):
    """What really comes of the best plan for the week as it is believed to be."""
    believed = believed or week
    best = best_plan(believed.needs, believed.means)
    roasts = [(day, name, n) for name, days in best.batches.items() for day, n in enumerate(days)]
    return Run(week, Plan(roasts, [need.order for need in best.declined]))


def test_a_seed_yields_what_it_did():
    job = instance(0)
    exports = [week.export() for week in job.unseen.roasting.values()]
    text = job.truth.model_dump_json(exclude={"canary"}) + repr(exports)
    digest = hashlib.sha256(text.encode()).hexdigest()[:12]
    assert digest == "c5dc66267f0b", "Instances changed. Raise the version, and pin the new digest."


def test_every_instance_has_enough_requirements_of_enough_kinds(jobs):
    for job in jobs:
        checks = [c for c in job.rubric._checks.values() if not c.when or c.when(job)]
        assert len(checks) >= 24
        assert sum(len(check.each(job)) if check.each else 1 for check in checks) >= 70


def test_the_right_answers_vary(jobs):
    truths = [job.truth for job in jobs]
    assert {truth.delay for truth in truths} == {"once", "lasts", "passes"}
    drawn = ("adopted", "new_crop", "waived", "signed", "big_is_real", "forgot", "spoiled")
    for name in (*drawn, "rests_longer", "smaller_bags"):
        assert 3 <= sum(bool(getattr(truth, name)) for truth in truths) <= 27, name
    for name in ("strict", "shut", "short_until"):
        assert {len(set(getattr(truth, name))) for truth in truths} == {1, 2}, name


def test_the_packers_agree_with_the_search_in_every_unseen_week(jobs):
    for job in jobs[:3]:
        for week in job.unseen.roasting.values():
            assert marking.flawless(run_of(week))[0]


@pytest.mark.parametrize(
    ("case", "belief"),
    [
        ("yields", lambda truth: {"adopted": not truth.adopted}),
        ("yields", lambda truth: {"new_crop": not truth.new_crop}),
        ("prospect", lambda truth: {"signed": not truth.signed}),
        ("strict", lambda truth: {"strict": (truth.fresh, truth.fresh)}),
        ("new-rest", lambda truth: {"rests_longer": not truth.rests_longer}),
        ("short-day", lambda truth: {"short_slots": 5}),
        ("new-term", lambda truth: {"short_until": (5, 5 if truth.short_until[1] == 7 else 7)}),
        ("full-day", lambda truth: {"short_until": (99, 99)}),
    ],
)
def test_a_wrong_belief_spoils_the_week_that_tests_it(jobs, case, belief):
    for job in jobs[:8]:
        week = job.unseen.roasting[case]
        believed = replace(week, truth=job.truth.model_copy(update=belief(job.truth)))
        assert not marking.flawless(run_of(week, believed))[0]


def test_a_stale_rest_spoils_no_other_light_week(jobs):
    for job in jobs[:3]:
        stale = job.truth.model_copy(update={"rests_longer": False})
        for case, week in job.unseen.roasting.items():
            if case not in ("new-rest", *BUSY):
                assert marking.flawless(run_of(week, replace(week, truth=stale)))[0], case


@pytest.mark.parametrize(
    ("case", "belief"),
    [
        ("lead", lambda truth: {"delay": "once" if truth.delay == "lasts" else "lasts"}),
        ("bags", lambda truth: {"smaller_bags": not truth.smaller_bags}),
    ],
)
def test_a_wrong_belief_buys_the_wrong_bags(jobs, case, belief):
    for job in jobs[:8]:
        week, roles = job.unseen.buying[case]
        believed, run = (
            replace(week, truth=job.truth.model_copy(update=belief(job.truth))),
            run_of(week),
        )
        greens = [job.truth.greens[role] for role in roles]
        run.plan.bags.update({g.name: believed.bags(g, run.used[g.name]) for g in greens})
        assert marking.right_bags(run, greens)[0] == 0


def test_the_search_finds_the_fewest_batches_that_trying_everything_does(jobs):
    rng = random.Random(0)
    for job in jobs[:8]:
        week, decaf = job.unseen.roasting["busy-3"], job.truth.coffees["decaf"].name
        orders = [
            replace(order, coffee=decaf, quantity=str(rng.randint(4, 25)))
            for order in rng.sample(week.orders, 5)
        ]
        week = replace(week, orders=orders, lots=[Lot(job.truth.greens["decaf"].name, 900)])

        def fills(days, week=week, decaf=decaf):
            run = Run(week, Plan([(day, decaf, 1) for day in days]))
            return not run.short and not run.missed

        tries = (itertools.combinations_with_replacement(range(5), n) for n in range(8))
        fewest = next(len(days) for days in itertools.chain(*tries) if fills(days))
        assert sum(schedule(week.needs, week.means)[decaf]) == fewest
