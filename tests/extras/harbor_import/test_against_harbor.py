"""Tasks from Harbor's template earn here what they earn under Harbor's runner."""

import asyncio
import shutil

import pytest

from tests.extras.harbor_import.harbor_itself import fill, harbor, rewards_under_harbor
from tests.extras.harbor_import.shapes import SHAPES
from tests.interop.harbor_import.playing import play, solve

pytestmark = pytest.mark.timeout(4 * 3600)

ATTEMPTS = ("oracle", "nop", "partial")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """`whole` has the tasks, and `partial` the same with solutions that do half."""
    root, templates = tmp_path_factory.mktemp("shapes"), {}
    for name, shape in SHAPES.items():
        if shape.init not in templates:
            harbor("task", "init", f"test/{name}", "-p", root, "--no-pytest", *shape.init.split())
            templates[shape.init] = root / name
        for kind, added in {"whole": shape.added, "partial": shape.added | shape.partial}.items():
            fill(shutil.copytree(templates[shape.init], root / kind / name), shape.toml, added)
    return root


@pytest.fixture(scope="module")
def theirs(folders, harbor_engine):
    runs = [("whole", "oracle"), ("whole", "nop"), ("partial", "oracle")]
    return [
        rewards_under_harbor(folders / kind, agent, folders / f"jobs-{attempt}", harbor_engine)
        for attempt, (kind, agent) in zip(ATTEMPTS, runs, strict=True)
    ]


@pytest.mark.parametrize(
    ("name", "backend"),
    [(name, "docker") for name in SHAPES] + [(n, "") for n, s in SHAPES.items() if s.is_fast],
)
async def test_the_rewards_are_harbors(name, backend, folders, theirs, engine, monkeypatch):
    monkeypatch.setenv("TILTYARD_SANDBOX", backend)
    whole, partial = folders / "whole" / name, folders / "partial" / name
    episodes = await asyncio.gather(solve(whole), play(whole), solve(partial))
    for episode, expected, their in zip(episodes, SHAPES[name].rewards, theirs, strict=True):
        if expected is None:
            assert their[name] is None and "neither reward.txt" in episode.error.message
            continue
        assert episode.error is None, episode.error
        assert episode.grade.details["rewards"] == their[name]
        assert episode.grade.reward == their[name]["reward"] == expected
        assert episode.grade.details["sandbox"].startswith(backend or "bubblewrap")
