"""The index of a store, whoever wrote the store and wherever it lies."""

import contextlib
import json
import shutil
import sqlite3
import subprocess

import pandas
import pytest

from tests.processes import COMMAND, ROOT
from tests.report.stores import add_rewards, add_run
from tiltyard import Store
from tiltyard.runs.store import WritableStore


@pytest.fixture
def old(tmp_path):
    """A store of format 1 as the first release left it."""
    kept, folder = ROOT / "tests/runs/stores/1", tmp_path / "old"
    shutil.copytree(kept / "blobs", folder / "blobs")
    sql(folder, (kept / "tiltyard.sql").read_text() + "PRAGMA journal_mode = WAL;")
    return folder


def sql(folder, script):
    with contextlib.closing(sqlite3.connect(folder / "tiltyard.db")) as db:
        db.executescript(script)


def rewards(folder):
    with Store(folder) as store:
        return [row["reward"] for row in store.table()]


def test_runs_load_into_pandas_with_errors_as_missing_values(tmp_path):
    with WritableStore(tmp_path) as store:
        add_rewards(store, add_run(store, "a"), [[1, None], [0.5]])
        add_rewards(store, add_run(store, "b", briefing="rules"), [[0]], unjudged=True)
        frame = pandas.DataFrame(store.table())
    means = frame.groupby(["agent", "briefing", "unjudged"]).reward.mean().to_dict()
    assert means == {("a", "request", False): 0.75, ("b", "rules", True): 0}
    assert list(frame.seed) == [0, 0, 1, 0] and list(frame.missed) == ["", "", "right", "right"]


def test_the_index_follows_a_writer_that_does_not_know_of_it(old):
    assert rewards(old) == [None, 1]
    sql(
        old,
        """INSERT INTO episodes SELECT '79d0395d-0-0', run, '0', 0, status, 0.5,
        json_set(document, '$.grade.reward', 0.5) FROM episodes WHERE status = 'graded'
        ON CONFLICT (id) DO UPDATE SET status = 'graded', document = excluded.document""",
    )
    assert sorted(rewards(old)) == [0.5, 1]


@pytest.mark.parametrize("damage", ["UPDATE figures SET status = NULL", "DROP TABLE figures"])
def test_the_index_is_rebuilt(old, damage):
    rewards(old)
    sql(old, f"UPDATE figures SET reward = 0; {damage}")
    assert rewards(old) == [None, 1]


def test_a_writer_leaves_a_reader_nothing_to_parse(tmp_path):
    with WritableStore(tmp_path) as store:
        add_rewards(store, add_run(store), [[1, None]])
    with contextlib.closing(sqlite3.connect(tmp_path / "tiltyard.db")) as db:
        assert db.execute("SELECT count(status), count(*) FROM figures").fetchone() == (2, 2)


def test_an_old_store_on_a_read_only_disk_is_reported_whole(old, tmp_path):
    before, out = (old / "tiltyard.db").read_bytes(), tmp_path / "report.html"
    read_only = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", old, old]
    command = [*read_only, *COMMAND, "report", old, "--out", out, "--json"]
    done = json.loads(subprocess.run(command, capture_output=True, check=True, timeout=200).stdout)
    assert (done["episodes"], done["included"], done["left_out"]) == (2, 2, None)
    assert (old / "tiltyard.db").read_bytes() == before
