import json
import tomllib

import pytest

from tests.interop.harbor_export.stage import DEPOT, exported, services, unpacked_bundle
from tests.processes import ROOT, WORDCOUNT, tiltyard_json
from tiltyard import UsageError
from tiltyard.core.canary import canaries_in

JOB = """
    from tests.interop.harbor_export.depot import Depot
    from tiltyard import SandboxConfig

    class Mine(Depot):
        sandbox = SandboxConfig({})
"""


def test_nothing_that_reaches_the_agent_holds_a_secret(depot):
    files = [path for path in (depot / "environment/agent").rglob("*") if path.is_file()]
    files += depot.glob("steps/*/instruction.md")
    main, shell = services(depot)["main"], services(depot)["shell"]
    settings = tomllib.loads((depot / "task.toml").read_text())
    given = [json.dumps([main, shell, settings["task"]]), *(file.read_text() for file in files)]
    assert main["build"] == shell["build"] == {"context": "./agent"} and len(files) > 20
    for text in given:
        assert not canaries_in(text)
        for secret in ("918273", "pepper", "SLIP-", "LATE-", "import tiltyard", "from tiltyard"):
            assert secret not in text
    assert "918273" in json.dumps(services(depot)["world"])


def test_shifts_are_steps_and_a_job_asks_for_no_security_option(depot):
    settings = tomllib.loads((depot / "task.toml").read_text())
    assert [step["name"] for step in settings["steps"]] == ["shift-1", "shift-2"]
    assert settings["multi_step_reward_strategy"] == "final"
    assert "Check the slip" in (depot / "steps/shift-1/instruction.md").read_text()
    assert not any("unconfined" in f.read_text() for f in depot.rglob("docker-compose.yaml"))


def test_the_solutions_commands_are_given_time_for_a_busy_machine(depot):
    calls = json.loads((depot / "steps/shift-1/solution/calls.json").read_text())["calls"]
    limits = {call["name"]: call["arguments"].get("timeout_seconds") for call in calls}
    assert limits == {"briefing": None, "bash": 3600, "view": None, "end_shift": None}


def test_the_command_writes_a_data_set_that_holds_each_large_file_once(tmp_path):
    cases, out = ROOT / "examples/tickets", tmp_path / "set"
    flags = ["--data", cases / "cases.csv", "--layer", cases / "flaky.yaml", "--out", out]
    done = tiltyard_json("export", "harbor", cases / "verify.py", "--seeds", "0-2", *flags)
    assert sorted(task["path"] for task in done["tasks"]) == sorted(map(str, out.iterdir()))
    assert len({file.read_text() for file in out.glob("*/instruction.md")}) == 3
    archives = list(out.rglob("world.tar.gz"))
    assert len(archives) == 6 and len({file.stat().st_ino for file in archives}) == 1
    bundle = unpacked_bundle(next(out.iterdir()), tmp_path)
    copied = {file.name for file in bundle.rglob("*") if file.is_file()}
    assert copied == {"plan.json", "layers.yaml", "verify.py", "cases.csv"}


@pytest.mark.parametrize(
    ("env", "layer", "message"),
    [
        ("http://127.0.0.1:1", None, "runs on a server"),
        ("officeqa", None, "is a driver"),
        ("gym:Any-v0", None, "another framework"),
        (DEPOT, {"forget": {"every": 3}}, "The layer forget"),
        (DEPOT, {"restrict_tools": {"deny": ["bash"]}}, "restrict_tools.* acts on bash"),
        (DEPOT, {"restrict_tools": {"allow": ["sign_off"]}}, "restrict_tools.* acts on bash"),
        ("toy24", {"link": {"environment": str(WORDCOUNT)}}, "not in the catalog"),
        ("toy24", {"link": {"environment": "family-dinner"}}, "only a game"),
        ('image="debian"', None, "the image debian"),
        ('system="/usr"', None, "has a `system`"),
        ('mounts=[{"source": "/etc", "target": "/mine"}]', None, "mounts /etc"),
    ],
)
async def test_what_cannot_be_exported_is_refused_by_name(tmp_path, write, env, layer, message):
    folder = write("own", {"layer.yaml": json.dumps([layer]), "job.py": JOB.format(env)})
    env = folder / "job.py" if "=" in str(env) else env
    with pytest.raises(UsageError, match=f"(?=.*cannot be exported to Harbor).*{message}"):
        await exported(env, tmp_path / "out/task", layers=[folder / "layer.yaml"] if layer else [])
    assert not list(tmp_path.glob("out/*"))


async def test_a_file_that_would_be_left_behind_is_missed_at_the_export(tmp_path, write):
    code = """
        import pathlib
        from tiltyard.catalog.toy24.environment import Toy24

        class Mine(Toy24):
            words = pathlib.Path(__file__).with_name("words.txt").read_text()
    """
    folder = write("own", {"mine.py": code, "words.txt": "some"})
    with pytest.raises(UsageError, match=r"a folder of its own.*words\.txt"):
        await exported(folder / "mine.py", tmp_path / "task")


async def test_a_folder_with_files_is_never_written_over(write):
    out = write("out", {"mine.txt": "kept"})
    with pytest.raises(UsageError, match="exists already"):
        await exported("toy24", out)
    assert [file.read_text() for file in out.iterdir()] == ["kept"]
