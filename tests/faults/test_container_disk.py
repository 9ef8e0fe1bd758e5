"""The host's disk fills up under a container's workspace, which is a folder on it."""

import pytest

from tests.faults.scene import DAWDLING


@pytest.mark.slow
@pytest.mark.parametrize("inodes", [False, True])
def test_an_agent_is_not_graded_on_what_the_host_could_not_keep(scene, root, use_backend, inodes):
    use_backend("podman")
    scene.give_own_disk(scene.tmp)
    runner = scene.run(1, *DAWDLING)
    scene.wait_for_a_dawdler(runner)
    with scene.full_disk(inodes=inodes):
        assert runner.wait() == 1
    for podmans_own in scene.inside(scene.tmp).glob("[0-9]*"):
        podmans_own.unlink()
    (episode,) = scene.check()
    scene.finish(1, *DAWDLING)
    assert "No space left" in episode.error.message
