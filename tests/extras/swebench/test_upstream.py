"""The hub's formats, and our commands against those of upstream's own packages."""

import json
import os
import runpy
import subprocess
import sys

import pyarrow
import pyarrow.parquet
import pytest

import tiltyard
from tests.drivers.hub_stand_in import hub_stand_in
from tests.drivers.swebench.tally import row
from tiltyard.drivers.swebench.data_files import read_instances
from tiltyard.drivers.swebench.eval_script import eval_script, installs_a_copy
from tiltyard.drivers.swebench.instances import instance_of

A, B, C, D = (row(f"a__a-{number}") for number in range(4))


def write_parquet(file, *rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), file)
    return file


def test_the_hub_s_three_sets_are_read_with_their_splits(tmp_path):
    sets = {
        "SWE-bench_Verified": {"test": [B]},
        "SWE-bench_Lite": {"test": [A, B], "dev": [D]},
        "SWE-bench": {"test": [A, B, C], "dev": [D], "train": [{"not": "read"}]},
    }
    for name, splits in sets.items():
        for split, rows in splits.items():
            write_parquet(tmp_path / name / f"data/{split}-00000-of-00001.parquet", *rows)
    code = (
        "import json, tiltyard; e = tiltyard.make('swebench'); "
        "print(json.dumps([[e.task_id(s), *e.splits_of(s)] for s in range(e.spec.tasks)]))"
    )
    with hub_stand_in({f"SWE-bench/{name}": tmp_path / name for name in sets}) as variables:
        listed = subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables)
    assert json.loads(listed) == [
        ["a__a-1", "verified", "lite", "test"],
        ["a__a-0", "lite", "test"],
        ["a__a-3", "lite-dev", "dev"],
        ["a__a-2", "test"],
    ]


def test_a_data_set_that_was_saved_to_disk_is_read(tmp_path):
    import datasets

    splits = {"test": [A, B], "dev": [C]}
    saved = datasets.DatasetDict({k: datasets.Dataset.from_list(v) for k, v in splits.items()})
    saved.save_to_disk(tmp_path / "saved")
    listed = read_instances(tmp_path / "saved")
    assert [each.splits for each in listed] == [("test",), ("test",), ("dev",)]


def test_a_cut_parquet_file_is_refused_by_name(tmp_path):
    file = write_parquet(tmp_path / "test.parquet", A)
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(tiltyard.UsageError, match=r"test\.parquet is not a whole"):
        read_instances(file)


def test_the_image_s_name_is_upstream_s():
    from swebench.image_builder.image_spec import ImageSpec

    instance = instance_of(row("PyCQA__flake8-1"), "")
    assert instance.official_image == ImageSpec(instance.instance_id, "-", "swebench").name


def test_the_commands_are_those_of_swebench_4_for_every_version_of_every_repository(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path]
    subprocess.run([*pip, "swebench==4.1.0"], check=True)
    constants = runpy.run_path(tmp_path / "swebench/harness/constants/python.py")
    from swebench.harness.log_parsers.python import MAP_REPO_TO_PARSER_PY

    assert len(MAP_REPO_TO_PARSER_PY) == 18
    for repo in MAP_REPO_TO_PARSER_PY:
        for version, theirs in constants["MAP_REPO_VERSION_TO_SPECS_PY"][repo].items():
            instance = instance_of(row(repo=repo, version=version), "")
            if "setup.py build" in theirs["install"]:
                with pytest.raises(tiltyard.UsageError, match="needs a recipe"):
                    eval_script(instance, None)
                continue
            script = eval_script(instance, None)
            tests = "test_old" if repo == "django/django" else "tests/test_old.py"
            assert f"\n{theirs['test_cmd']} {tests}\n" in script
            exported = [c.split()[1] for c in theirs.get("eval_commands", ()) if "export" in c]
            assert all(setting in script for setting in exported)
            assert ("export" in script) == bool(exported)
            assert installs_a_copy(instance) == (" -e " not in theirs["install"])
            if "setup.py" not in theirs["install"]:
                assert f"\n{theirs['install']}\n" in script
