"""A disk fills up under a run. Each is a small tmpfs in a mount namespace of its own."""

import pytest

from tests.faults.scene import JOB, PROJECT

pytestmark = pytest.mark.usefixtures("root")
SLOW = pytest.mark.slow


@pytest.mark.parametrize("times", [1, pytest.param(20, marks=SLOW)])
def test_a_full_store_stops_the_run_and_loses_nothing(scene, rng, times):
    scene.give_own_disk(scene.store.parent)
    for _ in range(times):
        runner = scene.run(100_000, *PROJECT, "--resume")
        scene.wait_for_episodes(runner, 1)
        with scene.full_disk(rng.randrange(100_000), inodes=rng.random() < 0.3):
            assert runner.wait(100) == 1
            assert "Cannot write to the store" in scene.said.splitlines()[-1]
            episodes = scene.check()
    scene.finish(max(episode.task.seed for episode in episodes) + 1, *PROJECT)


@SLOW
@pytest.mark.parametrize("inodes", [False, True])
@pytest.mark.parametrize("earlier", [0, 2])
def test_a_run_that_starts_on_a_full_disk_says_so(scene, earlier, inodes):
    scene.give_own_disk(scene.store.parent)
    if earlier:
        scene.finish(earlier, *PROJECT)
    with scene.full_disk(inodes=inodes):
        assert scene.run(4, *PROJECT, "--resume").wait(100) in (1, 2)
        assert "the store" in scene.said.splitlines()[-1]
    scene.check()
    scene.finish(4, *PROJECT)


@SLOW
@pytest.mark.parametrize("errand", [PROJECT, JOB], ids=["project", "job"])
def test_a_full_temporary_folder_is_never_graded(scene, errand):
    """Bubblewrap's workspaces are in memory, but the links and sockets to them are there."""
    scene.give_own_disk(scene.tmp)
    runner = scene.run(100_000, *errand, "--concurrency", 2)
    scene.wait_for_episodes(runner, 1)
    with scene.full_disk(inodes=True) as top_up:
        scene.wait_until(runner, lambda: top_up() or "no reward" in scene.said)
    scene.wait_for_episodes(runner, 1)
    runner.kill()
    episodes = scene.check()
    assert all("No space left" in each.error.message for each in episodes if each.error)
    scene.finish(max(episode.task.seed for episode in episodes) + 1, *errand)


@SLOW
def test_a_file_that_does_not_fit_leaves_the_old_one_and_no_draft(scene):
    scene.give_own_disk(disk := scene.store.parent)
    scene.finish(1, *PROJECT)
    (scene.inside(disk) / "report.html").write_text("old")
    with scene.full_disk(but_for_bytes=50_000):
        assert scene.command("report", scene.store, "--out", disk / "report.html").wait() == 2
    assert "report.html: No space left" in scene.said
    assert {path.name for path in scene.inside(disk).iterdir()} == {"runs", "report.html"}
    assert (scene.inside(disk) / "report.html").read_text() == "old"
    scene.check()
