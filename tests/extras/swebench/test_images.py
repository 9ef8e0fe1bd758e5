"""The path of the official images, on look-alikes under their names."""

import asyncio
import json
import subprocess

import pytest

import tiltyard
from tests.debian_engine import engine
from tests.drivers.swebench import tally
from tests.extras.swebench import look_alikes
from tests.extras.swebench.playing import bash, begun, by_reference, graded
from tests.shared_data import shared_data

FIX = f"echo 'def mean(values): {tally.FIX}' > src/requests/__init__.py"


@pytest.fixture(scope="module")
def variables():
    with engine() as reach:
        look_alikes.build_base(reach)
        yield reach


@pytest.fixture
def on_docker(variables, monkeypatch):
    for name, value in {**variables, "TILTYARD_SANDBOX": "docker"}.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def small(variables, tmp_path_factory):
    """It poses as requests, which the image installs as a copy, and conda and pip have too."""
    context = tmp_path_factory.mktemp("small")
    row = tally.repository(context / "testbed", "psf/requests")
    install = "python -m pip install --quiet --no-build-isolation ."
    return row, look_alikes.build_instance(row, context, install, variables)


@pytest.fixture
def data(small, on_docker, tmp_path):
    return tally.write_rows(tmp_path / "tasks.jsonl", small[0])


async def test_an_instance_is_unresolved_when_empty_and_resolved_by_the_gold_patch(data, small):
    empty, gold = await graded(data, "true"), (await by_reference(data)).grade
    assert [r.met for r in empty.requirements] == [False, True]
    assert (empty.reward, gold.reward) == (0, 1)
    assert gold.details["testbed"] == small[1]
    assert gold.details["model_patch"].count("diff --git") == 1


async def test_the_image_s_later_history_and_other_copies_are_out_of_reach(data, small):
    probe = (
        "git -C /testbed cat-file --batch-all-objects --batch | grep -ac 'values else None'; "
        "git -C /testbed tag; find /opt -path '*/requests/sessions.py' | wc -l"
    )
    command = ["docker", "run", "--rm", "--network", "none", small[1], "bash", "-c", probe]
    fixes, *tags, copies = subprocess.check_output(command, text=True).split()
    assert (int(fixes) > 0, tags, int(copies) > 0) == (True, ["v1", "v2"], True)
    async with begun(data) as environment:
        assert (await bash(environment, probe)).split() == ["0", "v1", "0"]
        shown = await bash(
            environment, "git log --all --reflog --format=%s; git fsck; git status -s"
        )
        assert shown.splitlines() == ["Set up the repository", "Add mean", "Begin"]


async def test_the_shell_is_in_the_testbed_with_its_python_and_is_restored(data):
    async with begun(data) as first, begun(data) as second:
        shown = await bash(first, f"{FIX}; pwd; command -v python")
        assert shown.split() == ["/testbed", "/opt/miniconda3/envs/testbed/bin/python"]
        await second.restore(await first.snapshot())
        assert (await second.grade()).reward == 1


async def test_a_row_s_own_script_image_and_parser_are_used(small, on_docker, tmp_path):
    from swebench.harness.utils import make_test_spec

    from tiltyard.drivers.swebench.eval_script import eval_script
    from tiltyard.drivers.swebench.instances import instance_of

    row, image = small
    script = (
        "#!/bin/bash\nset -uxo pipefail\nsource /opt/miniconda3/bin/activate\n"
        "conda activate testbed\ncd /testbed\ngit config --global --add safe.directory /testbed\n"
        f"python -m pip install .\ngit checkout {row['base_commit']} tests/test_old.py\n"
        f"git apply -v - <<'EOF'\n{row['test_patch']}\nEOF\n"
        ": '>>>>> Start Test Output'\npytest -rA tests\necho its own\n: '>>>>> End Test Output'\n"
    )
    columns = {"image": image, "log_parser": "parse_log_pytest", "eval_type": "pass_and_fail"}
    row = row | columns | {"instance_id": "other__name-1", "repo": "o/n", "eval_script": script}
    theirs = make_test_spec(row).eval_script.replace("SWEBENCH_TEST_EXIT_CODE", "status")
    ours = eval_script(instance_of(row, ""), None)
    assert ours.partition("source")[2] == theirs.partition("source")[2]
    grade = (await by_reference(tally.write_rows(tmp_path / "tasks.jsonl", row))).grade
    assert "its own" in grade.details["log_tail"]
    assert grade.reward == 1


async def test_an_instance_that_not_even_the_gold_patch_resolves_is_an_error(data, small):
    tally.write_rows(data, small[0] | {"FAIL_TO_PASS": ["tests/test_old.py::test_absent"]})
    with pytest.raises(tiltyard.InfrastructureError, match="Not even the gold patch"):
        await graded(data, FIX)


async def test_without_an_engine_the_error_names_the_image(tmp_path, monkeypatch):
    monkeypatch.setenv("TILTYARD_SANDBOX", "docker")
    data = tally.write_rows(tmp_path / "t.jsonl", tally.row("psf__requests-2", repo="psf/requests"))
    episode = await by_reference(data)
    assert episode.reward is None
    assert "swebench/sweb.eval.x86_64.psf_1776_requests-2:latest" in episode.error.message


async def test_a_real_instance_is_graded_through_tox(variables, request, tmp_path):
    source = tmp_path / "context/testbed"
    source.mkdir(parents=True)
    async with begun(shared_data("swebench"), 1) as environment:
        await bash(environment, "git archive --output all.tar.gz HEAD")
        [archive] = [f for f in (await environment.snapshot()).files if f.path == b"all.tar.gz"]
    subprocess.run(["tar", "-xzC", source], input=archive.data, check=True)
    for step in ("init -q", "add --all", "commit -qm Release"):
        tally.git(source, *step.split())
    row = json.loads((shared_data("swebench") / "instances.jsonl").read_text().splitlines()[1])
    row["base_commit"] = tally.git(source, "rev-parse", "HEAD").strip()
    install = "sed -i 's/pytest/pytest -rA/' tox.ini && python -m pip install --no-deps -qe ."
    await asyncio.to_thread(look_alikes.build_instance, row, source.parent, install, variables)
    request.getfixturevalue("on_docker")
    data = tally.write_rows(tmp_path / "tasks.jsonl", row)
    empty, gold = await graded(data, "true"), (await by_reference(data)).grade
    assert [r.met for r in empty.requirements] == [False, True]
    assert gold.details["testbed"].startswith("swebench/sweb.eval.x86_64.sphinx-doc_1776_")
    assert gold.reward == 1
