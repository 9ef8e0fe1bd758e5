import pytest

from tests.faults.test_endurance import GAME


@pytest.mark.slow
def test_the_store_needs_no_room_in_the_temporary_folder(scene, root):
    scene.give_own_disk(scene.tmp)
    with scene.full_disk():
        assert scene.run(1500, *GAME).wait() == 0, scene.said[-500:]
    assert len(scene.check()) == 1500
