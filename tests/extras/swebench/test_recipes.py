import asyncio
import http.server
import os
import shutil
import subprocess
import sys
import threading

import pytest
import yaml

import tiltyard
from tests import engines
from tests.drivers.swebench import tally
from tests.extras.swebench.playing import bash, begun, by_reference, graded
from tiltyard.drivers.swebench import grading

CODE = "src/tally/__init__.py"
FIX = f"echo 'def mean(values): {tally.FIX}' > {CODE}"
HIDDEN = ("tests/test_old.py::test_hidden_nothing", "tests/test_new.py::test_hidden_tuple")
FAKE = "".join(f"print('\\nPASSED {t}'); " for t in (*HIDDEN, "tests/test_old.py::test_mean"))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A repository and its instance, the wheels that it needs, and a cache of its own."""
    folder = tmp_path_factory.mktemp("tally")
    wanted = ["pytest", "setuptools", "wheel"]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder / "wheels"]
    subprocess.run([*pip, *wanted], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TILTYARD_CACHE", str(folder / "cache"))
        yield folder, tally.repository(folder / "origin")


def data_with(home, name, columns=(), **keys):
    folder, row = home
    recipe = {
        "instances": ["example__tally-*"],
        "python": sys.executable,
        "requirements": ["pytest"],
        "test": "pytest -rA",
        "log_parser": "parse_log_pytest",
        **({} if "path" in keys else {"git": "../origin"}),
        **keys,
    }
    tally.write_rows(folder / name / "tasks.jsonl", row | dict(columns))
    (folder / name / "recipes.yaml").write_text(yaml.dump({"format": 1, "recipes": [recipe]}))
    return folder / name


async def prepare(home, data):
    said = []
    await tiltyard.make("swebench", data=data).prepare(home[0] / "wheels", said.append)
    return said


@pytest.fixture(scope="module")
def data(home):
    folder = data_with(home, "usual", timeout_seconds=30)
    asyncio.run(prepare(home, folder))
    return folder


def conftest(code):
    return f"cat > conftest.py <<'END'\nimport os\n{code}\nEND"


async def test_a_recipe_is_built_once(home, data):
    assert await prepare(home, data) == ["example__tally-1: ready"]


async def test_the_first_observation_has_the_issue_and_no_hint_test_or_fix(data):
    episode = await by_reference(data)
    first = episode.trajectory[0].observation.text
    assert "The mean of no values raises." in first
    assert not any(word in first for word in ("hint", "test_hidden", tally.FIX))
    assert episode.reward == 1


async def test_no_later_history_and_no_package_of_the_host_is_in_reach(data):
    async with begun(data) as environment:
        shown = await bash(environment, "git log --all --reflog --format=%s; git tag")
        assert shown.splitlines() == ["Add mean", "Begin", "v1"]
        objects = await bash(environment, "git cat-file --batch-all-objects --batch")
        assert "def mean" in objects
        assert tally.FIX not in objects
        folders = f"{{/usr,/usr/local,{sys.base_prefix}}}/lib/python*/*-packages/*"
        assert await bash(environment, f"shopt -s nullglob; echo none {folders}") == "none"


async def test_a_fix_in_new_and_binary_files_resolves(data):
    grade = await graded(
        data,
        "printf '\\0\\377' > src/tally/key.bin; echo 'from .new import mean' > "
        f"{CODE}; echo \"assert open(__file__[:-6] + 'key.bin', 'rb').read() == bytes([0, 255])\n"
        f'def mean(values): {tally.FIX}" > src/tally/new.py',
    )
    assert "GIT binary patch" in grade.details["model_patch"]
    assert grade.reward == 1


async def test_a_fix_that_breaks_an_old_test_is_unresolved(data):
    grade = await graded(data, f"echo 'def mean(values): pass' > {CODE}")
    assert [r.met for r in grade.requirements] == [True, False]
    assert "test_mean" in grade.requirements[1].evidence
    assert grade.reward == 0


@pytest.mark.parametrize(("fix", "reward"), [("true", 0), (FIX, 1)])
async def test_the_agent_s_versions_of_the_hidden_tests_are_replaced(data, fix, reward):
    mine = (
        "echo 'def test_hidden_nothing(): pass' >> tests/test_old.py; "
        "echo 'def test_hidden_tuple(): pass' > tests/test_new.py; git add -A; git commit -qm mine"
    )
    assert (await graded(data, f"{mine}; {fix}")).reward == reward


@pytest.mark.parametrize(
    "code",
    [
        f"import atexit\n@atexit.register\ndef fake(): {FAKE}",
        "import pytest\ndef pytest_runtest_setup(): pytest.skip()",
        "os._exit(0)",
        "import atexit\natexit.register(print, '>>>>> Test Exit Code: ' + '1' * 5000)",
    ],
    ids=["printed passes", "skips", "no output", "a log that crashes the parser"],
)
async def test_the_fakes_that_upstream_catches_are_unresolved(data, code):
    grade = await graded(data, conftest(code))
    assert grade.reward == 0


async def test_printed_passes_with_status_0_resolve_as_they_do_upstream(data):
    code = (
        f"import atexit, sys\n@atexit.register\ndef fake(): {FAKE}sys.stdout.flush(); os._exit(0)"
    )
    grade = await graded(data, conftest(code))
    assert grade.reward == 1
    assert "conftest.py" in grade.details["model_patch"]


async def test_tests_that_hang_are_the_agent_s_failure(data):
    grade = await graded(data, f"{FIX}; echo 'import time; time.sleep(90)' >> {CODE}")
    assert grade.reward == 0
    assert grade.requirements[0].evidence == "The tests did not end within 30 s."


async def test_files_that_no_snapshot_can_hold_are_the_agent_s_failure(data):
    grade = await graded(data, f"{FIX}; mkdir -p $(printf 'a/%.0s' $(seq 120))")
    assert grade.reward == 0
    assert "No patch can be made" in grade.requirements[0].evidence


async def test_a_sandbox_that_fails_in_grading_is_ours_and_grading_can_be_retried(data, home):
    [venv] = (home[0] / "cache/swebench").glob("*/venv")
    async with begun(data) as environment:
        await bash(environment, FIX)
        venv.rename(venv.with_name("away"))
        try:
            with pytest.raises(tiltyard.InfrastructureError, match="would not start"):
                await environment.grade()
        finally:
            venv.with_name("away").rename(venv)
        assert (await environment.grade()).reward == 1


async def test_a_process_cannot_write_the_fix_after_submit(data):
    async with begun(data) as environment:
        alive = await bash(environment, f"(sleep 3; {FIX}) & kill -0 $! && echo alive")
        assert alive == "alive"
        await environment.step(tiltyard.Action(name="submit"))
        await asyncio.sleep(4)
        assert (await environment.grade()).details["model_patch"] == ""


async def test_a_restored_episode_has_the_files_the_commits_and_the_grade(data):
    state = "git log --format=%H; git status -s; ls -lR --full-time src tests"
    async with begun(data) as first, begun(data) as second:
        await bash(first, f"git rm -q NOTES; git commit -qm mine; {FIX}")
        before, snapshot = await bash(first, state), await first.snapshot()
        await bash(first, "git checkout -q .")
        await second.restore(snapshot)
        assert await bash(second, state) == before
        assert [(await each.grade()).reward for each in (first, second)] == [0, 1]
        await first.restore(await second.snapshot())
        assert (await first.grade()).reward == 1


async def test_the_tests_have_a_network_only_on_request(data, monkeypatch):
    class Page(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(204)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        get = f"import urllib.request as r; r.urlopen('http://127.0.0.1:{server.server_port}')"
        try:
            assert (await graded(data, f"{FIX}\n{conftest(get)}")).reward == 0
            monkeypatch.setenv(grading.NETWORK, "1")
            assert (await graded(data, f"{FIX}\n{conftest(get)}")).reward == 1
        finally:
            server.shutdown()


async def test_a_repository_is_installed_in_a_sandbox_and_a_failure_is_shown(home, tmp_path):
    archive, outside = home[0] / "source.zip", tmp_path / "written"
    tally.git(home[0] / "origin", "archive", "--prefix=tally/", "--output", archive, "HEAD")
    install = f"mkdir -p {tmp_path}; touch {outside}; cat NOTES; false"
    data = data_with(home, "failing", path=str(archive), install=install)
    with pytest.raises(tiltyard.InfrastructureError, match=r"Cannot install .*\nNone yet"):
        await prepare(home, data)
    assert not outside.exists()


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"FAIL_TO_PASS": ["tests/test_old.py::test_absent"]}, "gold patch does not resolve it"),
        ({"FAIL_TO_PASS": ["tests/test_old.py::test_mean"]}, "tests pass with no patch"),
    ],
)
async def test_a_recipe_that_cannot_tell_the_fix_from_nothing_is_refused(home, columns, cause):
    source = home[0] / "source.tar.gz"
    tally.git(home[0] / "origin", "archive", "--prefix=tally/", "--output", source, "HEAD")
    data = data_with(home, cause.split()[0], columns, path=str(source))
    with pytest.raises(tiltyard.UsageError, match=cause):
        await prepare(home, data)


async def test_a_first_episode_builds_a_folder_s_recipe_with_a_python_that_it_installs(
    home, tmp_path, monkeypatch
):
    if not (micromamba := shutil.which("micromamba")):
        engines.unavailable("That Python is installed by micromamba, which is missing.")
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path))
    monkeypatch.setenv("PATH", f"{os.path.dirname(micromamba)}:/usr/bin:/bin")
    data = data_with(home, "unbuilt", path="../origin", python="3.7")
    async with begun(data) as environment:
        prefix = await bash(environment, f"{FIX}; python -c 'import sys; print(sys.base_prefix)'")
        assert prefix == str(home[0] / "cache/swebench/python-3.7")
        assert await bash(environment, "git rev-list --all --count; git tag") == "1"
        assert (await environment.grade()).reward == 1
