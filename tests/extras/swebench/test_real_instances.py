import json
import subprocess
import sys

import pytest

from tests.extras.swebench.playing import bash, begun, by_reference, graded
from tests.processes import tiltyard_cli, tiltyard_json
from tests.shared_data import shared_data


@pytest.fixture(scope="module")
def data():
    tiltyard_cli("prepare", "swebench", "--data", shared_data("swebench"), timeout=1500)
    return shared_data("swebench")


@pytest.mark.parametrize("seed", range(3))
async def test_an_instance_is_unresolved_when_empty_and_resolved_by_the_gold_patch(data, seed):
    empty, gold = await graded(data, "true", seed), (await by_reference(data, seed)).grade
    assert (empty.reward, gold.reward) == (0, 1)
    tests = empty.details["report"]["tests_status"]
    assert tests["FAIL_TO_PASS"]["failure"]
    assert not tests["FAIL_TO_PASS"]["success"] + tests["PASS_TO_PASS"]["failure"]
    assert gold.details["report"]["resolved"]


async def test_a_fix_that_only_moves_the_cut_off_is_unresolved(data):
    grade = await graded(data, "sed -i 's/year < 70/year < 75/' django/utils/http.py")
    assert "+            if year < 75:" in grade.details["model_patch"]
    assert grade.reward == 0


async def test_the_agent_can_run_tests_but_finds_no_hidden_one_and_no_other_copy(data):
    async with begun(data, 2) as environment:
        assert " passed" in await bash(environment, "pytest -q tests/test_quickstart.py -k prompt")
        search = "grep -rlE 'is_path_or_empty|when_existing_confpy' /workspace /opt /tmp"
        assert await bash(environment, search) == "[exit code 1]"
        copies = await bash(environment, "find / -path '*/sphinx/cmd/quickstart.py' 2> /dev/null")
        assert copies.splitlines()[0] == "/workspace/sphinx/cmd/quickstart.py"
        assert copies.count("quickstart.py") == 1
        assert await bash(environment, "git rev-list --all --count; git status -s") == "1"


def test_a_stored_run_gives_predictions_that_upstream_reads(data, tmp_path):
    from swebench.harness.utils import get_predictions_from_file

    options = ["--data", data, "--agent", "reference", "--seeds", "2", "--out", tmp_path / "run"]
    assert tiltyard_json("run", "swebench", *options)["episodes"][0]["reward"] == 1
    command = [sys.executable, "-m", "tiltyard.drivers.swebench.predictions", tmp_path / "run"]
    (file := tmp_path / "predictions.jsonl").write_bytes(subprocess.check_output(command))
    [prediction] = get_predictions_from_file(str(file), "", "test")
    assert prediction == json.loads(file.read_text())
    assert prediction["instance_id"] == "sphinx-doc__sphinx-9320"
    assert prediction["model_name_or_path"] == "reference"
    assert "+def is_path_or_empty" in prediction["model_patch"]
    assert subprocess.run([*command, "--attempt", "1"], capture_output=True).returncode == 2
