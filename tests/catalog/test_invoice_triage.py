import collections

import pytest

import tiltyard
from tiltyard import Action
from tiltyard.audit.actions import Replay
from tiltyard.catalog.invoice_triage import environment as triage
from tiltyard.jobs.instance import draw, secret_of


def truth_of(seed):
    return draw(triage.InvoiceTriage, secret_of("invoice-triage", seed, "")).truth


def test_no_constant_verdict_beats_chance():
    verdicts = collections.Counter(truth_of(seed).verdict for seed in range(900))
    assert all(abs(verdicts[verdict] - 300) < 45 for verdict in triage.VERDICTS)


def test_the_reference_reads_every_wording_by_its_meaning():
    for verdict, records in triage.InvoiceTriage.records.items():
        assert {triage._verdict_on(record) for record in records} == {verdict}


@pytest.mark.parametrize(("looks", "is_right", "reward"), [(1, 1, 1), (0, 1, 0.1), (1, 0, 0.1)])
async def test_a_verdict_earns_in_full_only_after_the_record_was_seen(looks, is_right, reward):
    truth = truth_of(0)
    verdict = next(each for each in triage.VERDICTS if (each == truth.verdict) == is_right)
    actions = [Action(name="look_up", arguments={"order": truth.order})] * looks
    actions.append(Action(name="decide", arguments={"verdict": verdict, "team": truth.team}))
    episode = await tiltyard.rollout(tiltyard.make("invoice-triage"), Replay(actions))
    assert (episode.reward, episode.ending) == (reward, "terminal")
    first = episode.trajectory[0].observation
    assert [tool.name for tool in first.tools] == ["look_up", "decide", "submit"]
    assert first.text.endswith("that ordered.\nOrder 7844, billed by Birch Rope.")
