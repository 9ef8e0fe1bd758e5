import pytest

from tests.processes import ROOT, WORDCOUNT, tiltyard_cli, tiltyard_json
from tiltyard import UsageError, make
from tiltyard.cli.run_agent import open_run_agent
from tiltyard.cli.run_config import RunConfig


async def opened(name="cmd:true", env=WORDCOUNT, **settings):
    async with open_run_agent(name, env, make(WORDCOUNT), RunConfig(**settings)) as agent:
        return agent


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"mounts": [f"{ROOT}/examples"]}, "the environment's source"),
        ({"mounts": [f"{WORDCOUNT}/reference"]}, "the environment's source"),
        ({"mounts": [f"{ROOT}/src/tiltyard/catalog"]}, "Tiltyard's source"),
        ({"mounts": [f"{ROOT}/docs"], "out": ROOT / "docs/runs"}, "the store"),
        ({"mounts": [f"{ROOT}/nothing"]}, "does not exist"),
        ({"mounts": [f"{ROOT}/docs:relative"]}, "absolute path"),
        ({"mounts": [f"{ROOT}/docs"], "name": "empty"}, "takes none"),
        ({"model": {"base_url": "http://127.0.0.1:9"}}, "--model"),
        ({"model": {"name": "manual:x", "system_prompt": "Hi."}}, "system_prompt"),
        ({"model": "openai/x", "env": "http://127.0.0.1:9"}, "on its server"),
    ],
)
async def test_what_would_leak_or_could_not_work_is_refused(settings, message):
    with pytest.raises(UsageError, match=message):
        await opened(**settings)


async def test_a_venv_needs_its_python_and_must_not_hold_tiltyard(write):
    python = write("python", {"bin/python3": ""})
    venv = write("venv", {"pyvenv.cfg": "", "bin/activate": ""})
    (venv / "bin/python3").symlink_to(python / "bin/python3")
    (venv / "bin/python").symlink_to("python3")
    with pytest.raises(UsageError, match=f"Add --mount {python}"):
        await opened(mounts=[str(venv)])
    assert (await opened(mounts=[str(venv), str(python)])).fit
    write("venv", {"lib/python3.12/site-packages/tiltyard/core/environment.py": ""})
    with pytest.raises(UsageError, match="a copy of Tiltyard"):
        await opened(mounts=[str(venv), str(python)])


@pytest.mark.slow
def test_a_mounted_program_runs_and_cannot_be_changed(write, tmp_path):
    folder = write("agent", {"solve.sh": "touch /opt/mine/x || echo 'wc -w < $1' > count.sh"})
    flags = ("--mount", f"{folder}:/opt/mine", "--out", tmp_path / "runs")
    done = tiltyard_json("run", WORDCOUNT, "--agent", "cmd:sh /opt/mine/solve.sh", *flags)
    assert done["episodes"][0]["reward"] == 1
    wrong = tiltyard_cli("run", WORDCOUNT, "--agent", "empty", "--model", "openai/x", status=2)
    assert "--model is for a cmd: agent" in wrong.stderr
