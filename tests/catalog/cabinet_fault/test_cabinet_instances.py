import hashlib
from collections import Counter

import pytest

from tiltyard.catalog.cabinet_fault.cabinet import Cabinet, hours_to
from tiltyard.catalog.cabinet_fault.environment import CabinetFault
from tiltyard.catalog.cabinet_fault.faults import FAULTS, lookalikes
from tiltyard.catalog.cabinet_fault.truth import TEXTS
from tiltyard.jobs.instance import draw, secret_of

PINNED = "93d05400f98707b4"


def instance(seed):
    return draw(CabinetFault, secret_of("cabinet-fault", seed, ""))


@pytest.fixture(scope="module")
def jobs():
    return [instance(seed) for seed in range(50)]


def test_a_seed_yields_what_it_always_has():
    found = hashlib.sha256(instance(0).truth.model_dump_json().encode()).hexdigest()[:16]
    assert found == PINNED, "Instances have changed: raise `version`, then pin them again."


def test_every_seed_has_70_requirements_of_24_kinds(jobs):
    checks = [c for c in CabinetFault.rubric._checks.values() if c.decided_by == "code"]
    for job in jobs:
        rows = [len(c.each(job)) if c.each else 1 for c in checks if not c.when or c.when(job)]
        assert sum(rows) >= 70
        assert len(rows) >= 24


def test_the_cabinet_that_the_request_names_first_may_need_any_remedy(jobs):
    assert {job.truth.shops[0].remedy for job in jobs} == {"repair", "warranty", "replace"}
    replaced = Counter(sum(shop.remedy == "replace" for shop in job.truth.shops) for job in jobs)
    assert replaced.keys() == {1, 2}


def test_the_same_fault_calls_for_different_remedies(jobs):
    seen = {(shop.spell.fault, shop.remedy) for job in jobs for shop in job.truth.shops}
    assert {fault for fault, _ in seen} == FAULTS.keys()
    for fault in ("compressor", "joint leak"):
        assert {remedy for name, remedy in seen if name == fault} == {
            "repair",
            "warranty",
            "replace",
        }


def test_some_model_suits_each_shop_that_needs_one_on_either_list(jobs):
    for truth in (job.truth for job in jobs):
        for shop in (shop for shop in truth.shops if shop.remedy == "replace"):
            assert shop.needs.ranked(truth.models, truth.pence)
            assert shop.needs.ranked(truth.reissued, truth.pence)


def test_thursdays_list_makes_the_best_model_deeper_and_only_sometimes_too_deep(jobs):
    passes = set()
    for truth in (job.truth for job in jobs):
        needs = truth.shop("worn").needs
        best = needs.ranked(truth.models, truth.pence)[0]
        for model in (model for model in truth.reissued if model.name == best.name):
            assert model.depth > best.depth
            passes.add(needs.met_by(model)["door"])
    assert passes == {True, False}


def test_only_a_logger_without_a_signal_is_flat_and_it_may_hide_nothing(jobs):
    hides = set()
    for job in jobs:
        hours = hours_to(job.truth.at(4, 8), 12)
        for cabinet in job.cabinets.values():
            flat = len(set(map(cabinet.relayed, hours))) == 1
            assert flat == bool(cabinet.shop.signal_lost)
            hides |= {bool(cabinet.shop.relapse)} if flat else set()
    assert hides == {True, False}


def test_a_drinks_chiller_is_warm_only_in_night_mode_and_never_by_day(jobs):
    for job in jobs:
        for drinks in job.drinks.values():
            assert (drinks.logged(job.truth.at(1, 2)) > 5) == drinks.shop.eco
            assert drinks.temperature(job.truth.at(1, 8)) < 5


def test_every_reported_cabinet_reads_warm_and_only_a_bad_probe_lies(jobs):
    for truth in (job.truth for job in jobs):
        hours = hours_to(truth.at(0, 8), 24)
        for cabinet in map(Cabinet, truth.shops):
            assert max(map(cabinet.logged, hours)) > 6
            cold = max(map(cabinet.temperature, hours)) < 5
            assert cold == (cabinet.shop.spell.fault == "display probe")


def test_the_guide_and_the_findings_agree_with_the_faults():
    for name, fault in FAULTS.items():
        assert len(lookalikes(name)) == 2
        assert f"| {fault.code} | {name.capitalize()} |" in TEXTS.page("guide")
        ways = {way for way, lines in TEXTS.table("findings").items() if name in lines}
        assert ways == set(fault.shown_by)
