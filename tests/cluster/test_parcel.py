"""What needs no Ray. The rest is in tests/extras/ray."""

import asyncio
import importlib.util
import os

import pytest

from tests.processes import tiltyard_cli
from tiltyard import UsageError
from tiltyard.cluster import parcel
from tiltyard.cluster.needs import data_of, needed_by
from tiltyard.cluster.parcel import Item, moved, pack, sweep, unpack
from tiltyard.lookup import Recipe

PASSES = """
@envoi.test
async def passes():
    pass
"""


@pytest.fixture(autouse=True)
def _a_nodes_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path / "cache"))


async def arrive(items):
    packed = pack(items)
    return await unpack("parcel", lambda: asyncio.sleep(0, packed.archive), packed.unsent)


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


async def test_secrets_stores_and_virtual_environments_stay_but_a_tasks_hidden_files_go(write):
    kept = ["env.py", "starter/.gitignore", "starter/venv/pyvenv.cfg"]
    left = [".env", ".git/config", "venv/pyvenv.cfg", "a/runs/tiltyard.db", "a/__pycache__/a.pyc"]
    folder = write("env", dict.fromkeys([*kept, *left], "text"))
    (folder / "env.py").chmod(0o775)
    root, hold = await arrive([Item(folder)])
    with hold:
        assert files_in(moved(root, folder)) == kept
        assert moved(root, folder / "env.py").stat().st_mode & 0o777 == 0o775


async def test_a_link_that_leaves_the_folder_brings_its_content(write):
    folder, outside = write("env", {"a": "inside"}), write("outside", {"b": "outside"})
    for name, target in {"near": "a", "far": outside, "loop": "..", "broken": "none"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")
    root, hold = await arrive([Item(folder)])
    (outside / "b").unlink()
    with hold:
        there = moved(root, folder)
        assert (there / "far/b").read_text() == "outside"
        assert {path.name for path in there.iterdir() if path.is_symlink()} == {
            *("near", "loop", "broken")
        }


async def test_nothing_is_written_through_a_mounts_link(write):
    mount, outside = write("mount", {}), write("outside", {"in/a": "the command's"})
    (mount / "link").symlink_to(outside)
    packed = pack([Item(mount, as_it_is=True), Item(mount / "link/in")])
    (outside / "in/a").write_text("the node's")
    _, hold = await unpack("parcel", lambda: asyncio.sleep(0, packed.archive), [])
    hold.close()
    assert (outside / "in/a").read_text() == "the node's"


async def test_what_is_too_large_must_be_on_the_node(write, monkeypatch):
    monkeypatch.setattr(parcel, "MOST_BYTES", 50_000)
    folder = write("env", {"small/a": "a", "large/b": "b" * 60_000})
    items = [Item(folder / "small"), Item(folder / "large")]
    packed = pack(items)
    assert (packed.sent, packed.unsent) == ([folder / "small"], [folder / "large"])
    root, hold = await arrive(items)
    hold.close()
    assert moved(root, folder / "large").resolve() == folder / "large"
    sweep()
    assert (folder / "large/b").exists()
    with pytest.raises(UsageError, match="gone is too large to send, so each node needs it"):
        await unpack("other", None, [folder / "gone"])


async def test_a_nodes_workers_share_a_copy_that_goes_with_the_last(write):
    root, first = await arrive([Item(write("env", {"a": "a"}))])
    again, second = await unpack("parcel", None, [])
    assert again == root
    first.close()
    sweep()
    assert files_in(root)
    second.close()
    sweep()
    assert not root.parent.exists()


def test_a_project_brings_the_folders_that_it_names_outside_its_own(project_at, write):
    shared = write("shared", {"a": "a"})
    folder = project_at('envoi.project(fixtures="../shared")' + PASSES)
    assert [item.path for item in needed_by(Recipe(env=str(folder)))] == [folder, shared]


async def test_a_starters_link_does_not_bring_the_agent_its_target(project_at, write):
    folder = project_at('envoi.project(starter="starter")' + PASSES)
    (folder / "starter").mkdir()
    (folder / "starter/key").symlink_to(write("outside", {"key": "the answer"}) / "key")
    root, hold = await arrive(needed_by(Recipe(env=str(folder))))
    with hold:
        assert moved(root, folder / "starter/key").is_symlink()


async def test_a_hidden_file_goes_if_the_code_names_it_but_never_one_of_keys(project_at):
    folder = project_at('NAMED = ".golden", ".env"' + PASSES)
    for name in (".golden", ".other"):
        (folder / name).touch()
    root, hold = await arrive(needed_by(Recipe(env=str(folder))))
    with hold:
        assert [path.name for path in moved(root, folder).glob(".*")] == [".golden"]
    (folder / ".env").touch()
    with pytest.raises(UsageError, match="may hold keys"):
        list(needed_by(Recipe(env=str(folder))))


def test_a_data_file_that_is_a_link_keeps_the_name_that_tells_its_format(write):
    folder = write("data", {"blob": ""})
    (folder / "cases.csv").symlink_to("blob")
    assert data_of(Recipe(env="toy24", data=folder / "cases.csv")) == folder / "cases.csv"


@pytest.mark.skipif(importlib.util.find_spec("ray") is not None, reason="Ray is installed.")
def test_without_ray_the_extra_is_named_and_no_run_is_stored(tmp_path):
    flags = ("--agent", "empty", "--ray", "127.0.0.1:1", "--out", tmp_path / "runs")
    assert "pip install 'tiltyard[ray]'" in tiltyard_cli("run", "toy24", *flags, status=2).stderr
    assert not (tmp_path / "runs").exists()
