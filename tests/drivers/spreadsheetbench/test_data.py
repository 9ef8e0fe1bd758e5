"""Finding and reading the tasks. None of this needs LibreOffice."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

import tiltyard
from tests.drivers.hub_stand_in import hub_stand_in
from tests.drivers.spreadsheetbench.made_up import doubling, pack, workbook, write_set
from tiltyard.drivers.spreadsheetbench.environment import SpreadsheetBench

FULL, VERIFIED = "spreadsheetbench_912_v0.1.tar.gz", "spreadsheetbench_verified_400.tar.gz"
BOTH = [["7", ["unverified", "full"]], ["1-2", ["full"]], ["verified-1-2", ["verified"]]]


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def archives(tmp_path):
    full = write_set(tmp_path / "all_data_912_v0.1", {7: doubling(count=1), "1-2": {}})
    verified = write_set(tmp_path / "spreadsheetbench_verified_400", {"1-2": {"initial.xlsx": b""}})
    pack(full, tmp_path / "clone/data" / FULL)
    return pack(verified, tmp_path / "clone/data" / VERIFIED).parent


def tasks(data):
    env = SpreadsheetBench(data)
    return [[env.task_id(seed), list(env.splits_of(seed))] for seed in range(env.spec.tasks)]


def pairs(data):
    [listed] = SpreadsheetBench.read_tasks(data)
    return [[path.name for path in pair] for pair in listed.task.pairs()]


@pytest.mark.parametrize("path", ["", "dataset.json", "spreadsheet", "..", "../.."])
def test_the_data_is_found_from_any_path_near_it(tmp_path, path):
    folder = write_set(tmp_path / "clone/data/sample_data_200")
    assert tasks(folder / path) == [["7", ["sample"]]]


def test_an_archive_is_read_whatever_its_name(tmp_path, archives):
    blob = shutil.copy(archives / FULL, tmp_path / "9cf7")
    assert tasks(blob) == [["7", ["full"]], ["1-2", ["full"]]]
    first = SpreadsheetBench.read_tasks(blob)[0].task.pairs()[0].input
    assert (
        first.read_bytes()
        == (tmp_path / "all_data_912_v0.1/spreadsheet/7" / first.name).read_bytes()
    )


def test_sets_side_by_side_become_splits_whether_packed_or_not(archives):
    assert tasks(archives.parent) == BOTH
    shutil.copytree(archives.parents[1] / "all_data_912_v0.1", archives / "all_data_912_v0.1")
    assert tasks(archives) == BOTH


def test_with_no_data_both_sets_come_from_the_hub(archives):
    code = (
        "import json, tiltyard; env = tiltyard.make('spreadsheetbench');"
        "print(json.dumps([[env.task_id(n), env.splits_of(n)] for n in range(env.spec.tasks)]))"
    )
    with hub_stand_in({"KAKA22/SpreadsheetBench": archives}) as variables:
        out = subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables)
    assert json.loads(out) == BOTH


def test_sets_that_cannot_be_told_apart_are_not_mixed(tmp_path):
    write_set(tmp_path / "mine")
    write_set(tmp_path / "sample_data_200")
    with pytest.raises(tiltyard.UsageError, match=r"several sets.*mine/dataset\.json"):
        tasks(tmp_path)


@pytest.mark.parametrize(
    "names",
    [
        [["1_7_init.xlsx", "1_7_golden.xlsx"]],
        [["initial.xlsx", "golden.xlsx"]],
        [["1_7_init.xlsx", "1_8_golden.xlsx"]],
        [["1_7_input.xlsm", "1_7_answer.xlsx"], ["2_7_input .xlsx", "2_7_answer.xlsx"]],
    ],
)
def test_workbooks_are_paired_under_each_published_name(tmp_path, names):
    litter = ["prompt.txt", "._1_7_init.xlsx", "~$1_7_input.xlsx", "1_7_output.xlsx"]
    files = dict.fromkeys([*litter, *(name for pair in names for name in pair)], b"")
    assert pairs(write_set(tmp_path, {7: files})) == names


def test_tasks_may_be_json_lines_with_a_byte_order_mark(tmp_path):
    file = write_set(tmp_path, {1: {}, 2: {}}) / "dataset.json"
    lines = map(json.dumps, json.loads(file.read_text()))
    file.write_text("\r\n".join([*lines, ""]), encoding="utf-8-sig")
    assert tasks(file) == [["1", []], ["2", []]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ('[{"id": 7', "not valid JSON"),
        ("[]", "holds no task"),
        ("[3]", "entry 1 is not an object"),
        ('[{"id": 7, "instruction": "Do."}]', "entry 1: instruction_type: Field required"),
        ('[{"id": 7, "instruction": " "}]', "entry 1: instruction: it is blank"),
        ('[{"id": null}]', "entry 1: id: "),
    ],
)
def test_a_malformed_file_of_tasks_is_named_with_the_cause(tmp_path, text, cause):
    (file := tmp_path / "dataset.json").write_text(text)
    with pytest.raises(tiltyard.UsageError, match=f"{file}.*{cause}"):
        tasks(file)


def test_a_folder_with_no_tasks_or_no_workbooks_is_named(tmp_path):
    with pytest.raises(tiltyard.UsageError, match=f"{tmp_path} holds no dataset.json"):
        tasks(tmp_path)
    shutil.rmtree(write_set(tmp_path) / "spreadsheet")
    with pytest.raises(tiltyard.UsageError, match=f"no folder {tmp_path}/spreadsheet/7"):
        tasks(tmp_path)


def test_a_cut_archive_is_named_and_leaves_nothing_in_the_cache(tmp_path, archives):
    whole = (archives / FULL).read_bytes()
    (archives / FULL).write_bytes(whole[: len(whole) // 2])
    with pytest.raises(tiltyard.UsageError, match=f"{FULL} is not a whole tar archive"):
        tasks(archives / FULL)
    assert not list((tmp_path / "cache/spreadsheetbench").iterdir())


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as tar:
        tar.addfile(tarfile.TarInfo("../../escaped"), io.BytesIO())
    with pytest.raises(tiltyard.UsageError, match="leads out of its folder"):
        tasks(tmp_path / "a.tar.gz")
    assert not list(tmp_path.rglob("escaped"))


@pytest.mark.parametrize(
    ("changes", "position", "cause"),
    [
        ({"3_7_answer.xlsx": None}, "B1", "3_7_answer.xlsx is missing"),
        ({"2_7_input.xlsx": None, "2_7_answer.xlsx": None}, "B1", "2_7_input.xlsx is missing"),
        ({"4_7_init.xlsx": b"", "4_8_init.xlsx": b""}, "B1", "could each be input 4"),
        ({"2_7_input.xlsx": b"text"}, "B1", "2_7_input.xlsx is not an xlsx workbook"),
        ({"2_7_answer.xlsx": b"text"}, "B1", "2_7_answer.xlsx cannot be read as a workbook"),
        ({"2_7_answer.xlsx": workbook({}, "Two")}, "Sheet1!B1", "2_7_answer.xlsx.*no sheet"),
        ({}, "the total", "dataset.json, task 7: the answer_position 'the total'"),
    ],
)
async def test_a_faulty_task_is_an_error_before_the_agent_works(tmp_path, changes, position, cause):
    files = {name: data for name, data in (doubling() | changes).items() if data is not None}
    env = SpreadsheetBench(write_set(tmp_path, {7: files}, answer_position=position))
    with pytest.raises(tiltyard.UsageError, match=cause):
        await env.reset(0)


def test_the_doctor_names_the_tasks_that_lack_workbooks(tmp_path):
    def state(data):
        return next(need for need in SpreadsheetBench.needs(data) if need.name == "data")

    assert state(write_set(tmp_path / "whole")).ok
    need = state(write_set(tmp_path / "holed", {7: doubling(), 8: {}}))
    assert not need.ok
    assert "1 of 2 tasks" in need.detail
    assert "1_8_input.xlsx is missing" in need.detail


async def test_without_libreoffice_an_episode_has_an_error_and_no_reward(tmp_path, monkeypatch):
    monkeypatch.delenv("TILTYARD_CACHE")
    (programs := tmp_path / "bin").mkdir()
    for name in ("bwrap", "sh", "rm"):
        (programs / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(programs))
    env = SpreadsheetBench(write_set(tmp_path / "data"))
    episode = await tiltyard.rollout(env, env.reference(), 0)
    assert episode.grade is None
    assert "install -y libreoffice-calc-nogui" in episode.error.message
    [need] = [need for need in env.needs(None) if not need.ok]
    assert "install -y libreoffice-calc-nogui" in need.detail
