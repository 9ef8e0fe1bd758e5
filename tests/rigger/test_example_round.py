import shutil

import pytest

import tiltyard
from tests.layers.playing import REFUND, by_reference
from tests.processes import ROOT, tiltyard_json

ROUND = ROOT / "examples/designer-round"


async def test_the_reference_solves_the_job_under_the_models_outages_and_pages():
    (mix,) = tiltyard.load_layers(ROUND / "curriculum.yaml")
    rules = [layer for choice in mix.choices for layer in choice.layers]
    episodes = [await by_reference(REFUND, *rules[:2], seed=seed) for seed in range(3)]
    assert [(episode.reward, episode.faults) for episode in episodes] == [(1, ())] * 3
    assert {t.layer for e in episodes for step in e.trajectory for t in step.trace} == {
        rule.label for rule in rules[:2]
    }


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_round_is_played_again_from_its_replies(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "rig.yaml").write_text("designer: {timeout_seconds: 1}")  # for a changed prompt
    agent, designer = "py:examples/clerk_agent.py:Clerk", "manual:examples/designer-round"
    flags = "--agent", agent, "--designer", designer, "--config", "rig.yaml"
    tiltyard_json("rig", "examples/refund.py", *flags, cwd=tmp_path, timeout=850)
    assert (tmp_path / "rig/account.md").read_text() == (ROUND / "account.md").read_text()
