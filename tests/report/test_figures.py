"""What is pooled with what, and the figures of each pool."""

import contextlib
import shutil
import statistics
from collections import Counter

import pytest

from tests.report.stores import add_rewards, add_run
from tiltyard import Requirement, Spec
from tiltyard.report import capabilities, charts, counted, failures, listing, wording
from tiltyard.report.folder import Folder
from tiltyard.report.leads import Leads
from tiltyard.report.pages import Pages
from tiltyard.report.reader import Heading
from tiltyard.runs.statistics import mean_interval
from tiltyard.runs.store import WritableStore


@pytest.fixture
def store(tmp_path):
    with WritableStore(tmp_path) as store:
        yield store


@pytest.fixture
def read(tmp_path, store):
    with contextlib.closing(Folder(tmp_path)) as folder:
        pages = Pages(folder)

        def terms():
            folder.look()
            pages.refresh()
            return pages.terms

        yield terms


def test_only_episodes_under_the_same_terms_are_pooled(store, read):
    for other in (
        {},
        {},
        {"environment": Spec(name="sums", version="2")},
        {"briefing": "rules"},
        {"layers": ({"flaky": {"chance": 0.1}},), "condition": "flaky"},
        {"layers": ({"flaky": {"chance": 0.9}},), "condition": "flaky"},
        {"environment_settings": {"judge": "other"}},
        {"data": "/cases.csv"},
    ):
        add_rewards(store, add_run(store, **other), [[1]])
    add_rewards(store, add_run(store), [[0]], unjudged=True)
    pools = {tuple(t.marks): [list(e.tally.rewards.elements()) for e in t.entrants] for t in read()}
    assert pools.pop(("version 1",)) == [[1, 1]]
    assert pools.pop(("version 1", "not judged")) == [[0]]
    assert list(pools.values()) == [[[1]]] * 6


def test_agents_of_one_name_are_told_apart_by_what_differs(store, read, tmp_path):
    for settings in ({"temperature": 0}, {"temperature": 1}, {"temperature": 1, "retries": 9}):
        add_rewards(store, add_run(store, agent_settings=settings), [[1]])
    with WritableStore(tmp_path / "later") as other:
        add_rewards(other, add_run(other, agent_settings={"temperature": 0}), [[1]])
    (terms,) = read()
    assert {e.variant: e.tally.graded for e in terms.entrants} == {
        f"temperature 0, in {tmp_path.name}": 1,
        "temperature 0, in later": 1,
        "temperature 1": 2,
    }


@pytest.mark.parametrize("unjudged", [False, True])
def test_an_error_is_counted_and_is_in_no_figure(store, read, unjudged):
    add_rewards(store, add_run(store), [[1, None], [None]], unjudged)
    (terms,) = read()
    (entrant,) = terms.entrants
    tally = entrant.tally
    assert (tally.errors, tally.mean, tally.median, tally.passes(1).value) == (2, 1, 1, 1)
    assert (tally.tokens, tally.spent.tokens) == (1100, 3300)
    assert len(charts.dots(entrant)) == 1 and not failures.misses(terms)
    assert len(listing.episodes([(terms, entrant)], "error", 1).rows) == 2


def test_a_store_that_is_deleted_and_begun_again_is_read_afresh(read, tmp_path):
    for agent in ("first", "second"):
        shutil.rmtree(tmp_path / "runs", ignore_errors=True)
        with WritableStore(tmp_path / "runs") as store:
            add_rewards(store, add_run(store, agent), [[1]])
            assert [entrant.agent for entrant in read()[0].entrants] == [agent]


def test_repeating_a_seed_does_not_narrow_an_interval(store, read):
    add_rewards(store, add_run(store, "once"), [[1], [0]])
    add_rewards(store, add_run(store, "often"), [[1] * 30, [0] * 10])
    first, second = (entrant.tally.interval for entrant in read()[0].entrants)
    assert first == second and (first.value, first.n) == (0.5, 2)


@pytest.mark.parametrize(
    "counts",
    [{0: 100}, {1: 100}, {0: 99, 1: 1}, {0: 50, 1: 50}, {0.5: 101}, {0: 300, 0.3: 9, 0.9: 700}],
)
def test_the_quick_statistics_of_many_values_agree_with_the_plain_ones(counts):
    values = Counter(counts)
    plain = mean_interval(values.elements(), bounds=(0, 1)).model_dump()
    assert counted.interval(values).model_dump() == pytest.approx(plain, abs=0.001)
    assert counted.median(values) == statistics.median(values.elements())


def test_pass_at_k_and_pass_all_k_are_the_unbiased_estimates(store, read):
    add_rewards(store, add_run(store), [[1, 1, 0, 0], [1, 0, 0, 0.9], [1]])
    tally = read()[0].entrants[0].tally
    # Of the six pairs of attempts at each of the two seeds that have pairs.
    assert tally.passes(2).value == pytest.approx((5 / 6 + 3 / 6) / 2)
    assert tally.passes(2, every=True).value == pytest.approx((1 / 6 + 0) / 2)
    assert tally.passes(5) is None


def test_capabilities_keep_briefings_judging_and_versions_apart(store, read):
    add_rewards(store, add_run(store, environment=Spec(name="sums", version="0")), [[0]])
    add_rewards(store, add_run(store), [[1], [0.5], [0.25]])
    add_rewards(store, add_run(store, briefing="rules"), [[1], [1]])
    add_rewards(store, add_run(store), [[0]], unjudged=True)
    cells = {
        (*grid.marks, row.briefing): row.cell("planning-ahead")
        for grid in capabilities.grids(read())
        for row in grid.rows
    }
    assert cells == {
        ("request",): (0.5, 1, 3),
        ("rules",): (1, 2, 2),
        ("not judged", "request"): (0, 0, 1),
    }
    (contrast,) = capabilities.contrasts(read())
    assert (contrast.gain.value, contrast.gain.n) == (0.25, 2)


def test_many_attempts_become_bubbles_and_pages(store, read):
    add_rewards(store, add_run(store, "many"), [[1] * 300, [0.999] * 20])
    add_rewards(store, add_run(store, "few"), [[0] * 45])
    (terms,) = read()
    tips = [dot.tip for dot in charts.dots(terms.entrants[0])]
    assert tips == ["20 attempts from 0.98 to under 1.00", "300 full solves"]
    scope = [(terms, entrant) for entrant in terms.entrants]
    ids = [row["id"] for n in range(1, 10) for row in listing.episodes(scope, "all", n).rows]
    assert len(ids) == len(set(ids)) == 365
    assert wording.reward(0.999) == ">0.99"


@pytest.mark.parametrize(
    ("evidence", "step"),
    [
        ("It was shown at step 1.", 1),
        ("INV-20 was paid twice.", 2),
        ("Fen Oakley was not to be told.", 3),
        ("It was late.", 5),
    ],
)
def test_a_miss_leads_to_the_step_that_its_evidence_points_at(evidence, step):
    calls = [
        "pay INV-20",
        "pay INV-20",
        "tell Fen Oakley: told",
        "tell Wick: told",
        "submit Done with INV-20",
    ]
    outline = [
        Heading(n, call.split()[0], call, False, False, False) for n, call in enumerate(calls, 1)
    ]
    assert Leads(outline).of(Requirement(id="a", earned=0, evidence=evidence)).step == step
