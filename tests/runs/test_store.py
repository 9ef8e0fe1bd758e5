import contextlib
import shutil
import sqlite3
import tracemalloc
from pathlib import Path

import pytest

from tests.processes import GUESS, WORDCOUNT
from tests.runs.playing import Script, bash, guess, play
from tiltyard import Action, InfrastructureError, Move, Store, ToolSpec, UsageError
from tiltyard.runs.blobs import Blobs, Tools


def test_any_value_comes_back_whole_and_large_parts_are_stored_once(tmp_path):
    large = "é\ud800" * 2000
    value = {
        "texts": [large, large, "small\udcff"],
        "bytes": [b"\xff", b"\0" * 5000],
        "lookalikes": [{"$text": "x"}, {"$object": {"$bytes": 1}}, {"files": {"$json": None}}],
        "tools": [{"name": f"tool{n}"} for n in range(200)],
    }
    blobs = Blobs(tmp_path)
    text = blobs.dumps(value)
    assert blobs.loads(text) == value
    assert len(text) < 1000 and len(list(tmp_path.glob("*/*"))) == 3


def test_tools_are_stored_as_their_dump_is_however_often_they_change(tmp_path):
    blobs, kept = Blobs(tmp_path), ToolSpec(name="kept", description="x" * 2000, parameters={})
    for number in range(600):
        specs = (kept, ToolSpec(name="new", description="", parameters={"default": number}))
        expected = blobs.dumps({"tools": [spec.model_dump() for spec in specs]})
        assert blobs.dumps({"tools": Tools(specs)}) == expected


def test_a_damaged_file_is_noticed(tmp_path):
    blobs = Blobs(tmp_path)
    text = blobs.dumps("x" * 2000)
    next(tmp_path.glob("*/*")).write_text("y" * 2000)
    with pytest.raises(InfrastructureError, match="damaged"):
        blobs.loads(text)


async def test_each_step_is_stored_as_it_happens(tmp_path):
    async def look():
        with Store(tmp_path) as store:
            (episode,) = store.episodes()
            texts = [step.observation.text for step in store.steps(episode.id)]
        return guess(50 if texts[1:] == ["Higher."] and episode.reward is None else 0)

    (episode,) = await play(GUESS, Script(guess(1), look), tmp_path)
    assert episode.reward == 1


async def test_images_and_odd_text_survive_the_store(tmp_path):
    image = bash(r"(printf '\211PNG\r\n\032\n'; seq 1000) > f")
    odd = Move(action=Action(name="\ud800", arguments="\udcff"), text="\ud800")
    agent = Script(image, Action(name="read_file", arguments={"path": "f"}), odd)
    (episode,) = await play(WORDCOUNT, agent, tmp_path)
    assert [step.observation for step in episode.trajectory[:-1]] == agent.seen
    assert episode.trajectory[3].move == odd
    stored = [path.read_bytes() for path in tmp_path.glob("blobs/*/*")]
    assert stored.count(agent.seen[2].parts[0].data) == 1


async def test_long_episodes_are_read_a_step_at_a_time(tmp_path):
    moves = (Move(action=guess(1), text=f"{n:100000}") for n in range(200))
    (episode,) = await play(GUESS, Script(*moves), tmp_path)
    with Store(tmp_path) as store:
        tracemalloc.start()
        assert [e.steps for e in store.episodes()] == [201]
        assert sum(len(s.move.text) for s in store.steps(episode.id) if s.move) == 20_000_000
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 2_000_000


async def test_a_store_carries_its_format_and_a_newer_one_is_left_alone(tmp_path):
    await play(GUESS, Script(), tmp_path)
    with contextlib.closing(sqlite3.connect(tmp_path / "tiltyard.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(UsageError, match=r"has format 2.*Upgrade"):
        await play(GUESS, Script(), tmp_path)


async def test_what_is_no_store_is_refused_and_kept(tmp_path):
    with pytest.raises(UsageError, match="not a store"):
        Store(tmp_path)
    (tmp_path / "tiltyard.db").write_text("my notes" * 100)
    with pytest.raises(UsageError, match="not a database"):
        await play(GUESS, Script(), tmp_path)
    assert (tmp_path / "tiltyard.db").read_text() == "my notes" * 100


async def test_a_store_of_format_1_opens_whole_and_resumes(tmp_path):
    stored = Path(__file__).with_name("stores") / "1"
    shutil.copytree(stored / "blobs", tmp_path / "blobs")
    with contextlib.closing(sqlite3.connect(tmp_path / "tiltyard.db")) as db:
        db.executescript((stored / "tiltyard.sql").read_text())
    with Store(tmp_path) as store:
        (run,) = store.runs()
        failed, graded = (store.episode(episode.id) for episode in store.episodes(run.id))
        assert (failed.reward, failed.error.message) == (None, "HTTP 429")
        assert (graded.reward, graded.usage.tokens, graded.steps) == (1, 12, 3)
        assert graded.trajectory[2].observation.parts[0].data.startswith(b"\x89PNG")
        assert [point.grade.reward for point in store.progress(graded.id)] == [1, 1, 1]
        assert [file.path for file in store.snapshot(graded.id).files] == [b"count.sh", b"picture"]
    (resumed,) = await play(WORDCOUNT, Script("done before", bash("true")), tmp_path)
    assert (resumed.id, resumed.reward) == (failed.id, 1)
