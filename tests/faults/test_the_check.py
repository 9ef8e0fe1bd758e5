"""The check that follows every fault can fail, in each of its ways."""

import contextlib
import sqlite3

import pytest

from tests.faults.scene import PROJECT
from tests.processes import wait_for
from tiltyard import Grade, Requirement

EDITS = {
    "lost: ": "DELETE FROM episodes",
    "lost or doubled": "INSERT INTO steps SELECT * FROM steps WHERE number = 2",
    "lost or doubled:": "DELETE FROM steps WHERE number = 2",
}


@pytest.fixture(autouse=True)
def _no_waiting(scene):
    scene.patience_seconds = 0


def test_it_notices_what_happens_to_an_episode(scene):
    assert scene.run(1, *PROJECT).wait() == 0
    wait_for(lambda: not scene.processes())
    saved = (file := scene.store / "tiltyard.db").read_bytes()

    def refuses(message, statement, *values):
        with contextlib.closing(sqlite3.connect(file)) as db, db:
            db.execute(statement, values)
        with pytest.raises(AssertionError, match=message):
            scene.check()
        file.write_bytes(saved)

    for message, statement in EDITS.items():
        refuses(message, statement)
    (episode,) = scene.check()
    change = "UPDATE episodes SET document = json_set(document, ?, json(?))"
    refuses("played again", change, "$.started_at", '"2030-01-01T00:00:00Z"')
    nothing = Grade.of([Requirement(id="notes", earned=0)]).model_dump_json()
    refuses("a fault was graded", change, "$.grade", nothing)
    assert scene.check() == [episode]


def test_it_notices_an_orphan_with_no_environment(scene):
    scene.spawn("sh", "-c", "env -i setsid sleep 50 &").wait()
    with pytest.raises(AssertionError, match=r"left behind: {'process'"):
        scene.check()


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        ("folder", "tmp/tiltyard-0/file"),
        ("file", "disk/runs/blobs/ab/half.written"),
        ("cgroup", "cgroups/pids/tiltyard-0/cgroup.procs"),
    ],
)
def test_it_notices_what_is_left_on_a_disk(scene, kind, path):
    scene.cgroups = scene.folder / "cgroups"  # so that the machine's own are left alone
    scene.check()
    (scene.folder / path).parent.mkdir(parents=True)
    (scene.folder / path).touch()
    with pytest.raises(AssertionError, match=f"left behind: {{'{kind}'"):
        scene.check()


def test_it_notices_a_mount(scene, root):
    scene.give_own_disk(scene.tmp)
    scene.check()
    assert scene.spawn("mount", "-t", "tmpfs", "none", scene.store.parent).wait() == 0
    with pytest.raises(AssertionError, match=r"left behind: {'mount'"):
        scene.check()
