"""What is read from a task's folder, and what is refused. None of it needs an engine."""

import pytest

import tiltyard
from tests.interop.harbor_import.playing import OFFLINE, hello, in_steps, play
from tiltyard.interop.harbor_import.options import Options
from tiltyard.interop.harbor_import.task import HarborTask

REFUSED = {
    "gpus is not supported": hello(toml=f"{OFFLINE}gpus = 1"),
    "tpu is not supported": hello(toml=f'{OFFLINE}tpu = {{type = "v4", topology = "2x2"}}'),
    "'windows' is not supported": hello(toml=f'{OFFLINE}os = "windows"'),
    "agent.allowed_hosts: an allowlist is not supported": hello(
        toml=f'{OFFLINE}[agent]\nnetwork_mode = "allowlist"\nallowed_hosts = ["example.com"]'
    ),
    "Did you mean 'network_mode'": hello(toml=f'{OFFLINE}[agent]\nnetwork_mod = "no-network"'),
    "schema '1.5' is not supported": hello(toml=f'schema_version = "1.5"\n{OFFLINE}'),
    "task.toml: Expected": hello(toml="[environment"),
    "trajectory.json": hello(**{"trajectory.json": "{}"}),
    "tests/.harborignore is not supported": hello(**{"tests/.harborignore": "*.log"}),
    "docker_image, or a Dockerfile in environment/": hello(toml=""),
    "'db' needs a docker-compose.yaml": hello(
        toml=f'artifacts = [{{source = "/x", service = "db"}}]\n{OFFLINE}'
    ),
    "memory and memory_mb disagree": hello(toml=f'{OFFLINE}memory = "1G"\nmemory_mb = 512'),
    "no tests/test.sh": {"task.toml": OFFLINE, "instruction.md": ""},
    "no steps/a/instruction.md": hello(toml=f'{OFFLINE}[[steps]]\nname = "a"'),
    "steps.0.name": hello(toml=f'{OFFLINE}[[steps]]\nname = "../a"'),
    r"variable SECRET. To allow that, run 'harbor:PATH\?env=SECRET'": hello(
        toml=f'{OFFLINE}env = {{A = "${{SECRET}}"}}'
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_honoured_is_refused_by_name(message, write, monkeypatch):
    monkeypatch.setenv("SECRET", "the host's")
    folder = write("task", REFUSED[message])
    with pytest.raises(tiltyard.UsageError, match=message) as raised:
        tiltyard.make(folder)
    assert str(folder) in str(raised.value)


def test_a_link_out_of_the_task_is_refused(write, tmp_path):
    folder = write("task", hello())
    (folder / "tests/data").symlink_to(tmp_path)
    with pytest.raises(tiltyard.UsageError, match="tests/data is a link that leaves"):
        tiltyard.make(folder)


def test_a_wrong_source_is_answered(write, tmp_path):
    with pytest.raises(tiltyard.UsageError, match="Did you mean 'reward'"):
        tiltyard.make(f"harbor:{write('task', hello())}?rewrd=a")
    with pytest.raises(tiltyard.UsageError, match="neither a Harbor task nor a folder"):
        tiltyard.make(f"harbor:{tmp_path}/nothing")


def test_the_first_schema_is_read(write):
    toml = (
        'version = "1.0"\n[environment]\nmemory = "1.5G"\nstorage = "512m"\nallow_internet = false'
    )
    told = "<!-- a CANARY string -->\n# canary GUID 1\n\n  Do it.\n# canary stays\n"
    files = hello(toml=toml, **{"environment/Dockerfile": "FROM x", "instruction.md": told})
    task = HarborTask(write("task", files), Options())
    assert (task.machine.section.memory_mb, task.machine.section.storage_mb) == (1536, 512)
    assert task.machine.phases == {False}
    assert task.steps[0].instruction == "  Do it.\n# canary stays\n"


def test_only_the_variables_that_are_named_come_from_the_host(write, monkeypatch):
    monkeypatch.setenv("LENT", "yes")
    monkeypatch.setenv("KEPT", "secret")
    toml = OFFLINE + 'env = {A = "${LENT}", B = "${KEPT:-default}", C = "x${LENT}"}'
    task = HarborTask(write("task", hello(toml=toml)), Options(env="LENT"))
    assert task.machine.env == {"A": "yes", "B": "default", "C": "x${LENT}"}


def test_a_step_inherits_what_it_does_in_harbor(write):
    top = 'agent = {timeout_sec = 7, user = 1000}\nverifier = {timeout_sec = 9, env = {A = "1"}}'
    own = 'agent = {timeout_sec = 3}\nverifier = {environment_mode = "separate", env = {B = "2"}}'
    first, second = HarborTask(write("task", in_steps("", own, top=top)), Options()).steps
    assert (first.seconds, second.seconds, second.user) == (7, 3, "1000")
    assert first.verifier.machine is None and second.verifier.machine is not None
    assert (second.verifier.env, second.verifier.seconds) == ({"A": "1", "B": "2"}, 600)


def test_the_version_follows_the_content_and_not_the_place(write):
    one, same = write("one", hello()), write("same", hello(**{"README.md": "Notes."}))
    (same / "task.toml").touch()
    assert HarborTask(one, Options()).digest == HarborTask(same, Options()).digest
    before = tiltyard.make(one).spec.version
    assert tiltyard.make(f"harbor:{one}?reward=speed").spec.version != before
    (one / "tests/test.sh").write_text("changed")
    assert tiltyard.make(one).spec.version != before


async def test_a_refused_task_keeps_its_seed_in_a_folder_and_is_an_error(write, tmp_path, caplog):
    (tmp_path / "set").mkdir()
    write("set/a", hello(toml=f"{OFFLINE}gpus = 2"))
    write("set/b", hello())
    environment = tiltyard.make(tmp_path / "set")
    assert (environment.spec.tasks, environment.task_id(1)) == (2, "b")
    assert "Seed 0 is refused" in caplog.text
    episode = await play(tmp_path / "set", seed=0)
    assert episode.grade is None and "gpus is not supported" in episode.error.message


async def test_a_missing_engine_is_an_error_and_not_a_zero(write, monkeypatch, tmp_path):
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path / "cache"))
    episode = await play(write("task", hello()))
    assert episode.grade is None and "Docker" in episode.error.message
