import pytest

from tests.jobs.depot import do, shell
from tests.jobs.kiosk import ASK, Kiosk
from tiltyard import UsageError
from tiltyard.core.errors import SandboxError
from tiltyard.jobs import sitting


@pytest.fixture
async def kiosk(make_job):
    environment = make_job(Kiosk)
    assert "09:00" in (await environment.reset(0)).text
    return environment


async def test_a_service_is_up_on_arrival_and_begins_each_shift_from_the_latest_files(kiosk):
    assert await shell(kiosk, f"printf open > sign.txt; {ASK}") == "closed"
    await do(kiosk, "end_shift")
    assert await shell(kiosk, ASK) == "open"
    await shell(kiosk, "tool end_shift")
    assert await shell(kiosk, ASK) == "delivered"


async def test_a_restore_starts_it_from_the_snapshots_files(kiosk, make_job):
    await shell(kiosk, "printf open > sign.txt")
    snapshot, other = await kiosk.snapshot(), make_job(Kiosk)
    await other.restore(snapshot)
    assert (await other.snapshot()).files == snapshot.files
    assert await shell(other, ASK) == "open"
    assert (await other.grade()).reward == 1


async def test_a_service_that_the_agent_broke_stays_down_and_is_graded(kiosk, make_job):
    await shell(kiosk, "rm serve.py")
    assert (await do(kiosk, "end_shift")).new_shift
    other = make_job(Kiosk)
    await other.restore(await kiosk.snapshot())
    for environment in (kiosk, other):
        assert "refused" in await shell(environment, ASK)
        assert (await environment.grade()).reward == 0


@pytest.mark.parametrize(
    ("command", "said"),
    [("echo no port >&2; exit 3", "exited with 3.*no port"), ("sleep 5", "did not return")],
)
async def test_a_service_that_never_started_is_our_failure(make_job, monkeypatch, command, said):
    monkeypatch.setattr(sitting, "_SERVICE_SECONDS", 1)
    with pytest.raises(SandboxError, match=said):
        await make_job(type("Broken", (Kiosk,), {"service_command": command})).reset(0)


@pytest.mark.parametrize(
    ("change", "said"),
    [({"tools_only": True}, "no shell"), ({"service_command": ["serve"]}, "must be a string")],
)
def test_a_service_that_cannot_work_is_named_to_its_author(make_job, change, said):
    with pytest.raises(UsageError, match=said):
        make_job(type("Wrong", (Kiosk,), change))
