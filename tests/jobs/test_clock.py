from datetime import time

import pytest

from tests.jobs.depot import KEEPER, Depot, day, do, job_of, shell
from tests.processes import running, unique_sleep, until
from tiltyard.jobs import Hours, Person, Shift


async def test_actions_take_time_and_a_refused_one_takes_none(env):
    assert "It is Mon 2027-03-01 09:30" in (await do(env, "order", size=1)).text
    assert "09:31" in (await do(env, "bash", command="true")).text
    refused = await do(env, "order", size=-1)
    assert refused.is_error
    assert "09:31" in refused.text


async def test_waiting_stops_at_a_message_unless_told_not_to(env, make_job):
    woken = await do(env, "wait", until="11:00")
    assert "I am running late." in woken.text
    assert job_of(env).now == day(1, 10)
    other = make_job()
    await other.reset(0)
    assert "I am running late." in (await do(other, "wait", minutes=120, wake=False)).text
    assert job_of(other).now == day(1, 11)


@pytest.mark.parametrize(
    "arguments",
    [{"until": "soon"}, {"until": "08:00"}, {"until": "12:00", "minutes": 5}, {"minutes": 0}],
)
async def test_a_wrong_wait_is_refused(env, arguments):
    assert (await do(env, "wait", **arguments)).is_error
    assert job_of(env).now == day(1, 9)


@pytest.mark.parametrize("arguments", [{"minutes": 1e14}, {"until": "9999-12-31T23:00+02:00"}])
async def test_after_a_shift_only_files_can_be_worked_on(env, arguments):
    assert "The shift is over" in (await do(env, "wait", wake=False, **arguments)).text
    assert (await do(env, "order", size=50)).is_error
    assert not (await do(env, "write_file", path="notes", content="x")).is_error
    assert (job_of(env).now, job_of(env).orders) == (day(1, 17), [])


async def test_only_the_workspace_survives_a_shift(env):
    sleep = unique_sleep()
    await shell(env, f"echo kept > notes; mkdir -m0 /tmp/..x; echo lost > ~/notes; {sleep} &")
    await until(lambda: running(sleep))
    await do(env, "wait")
    await do(env, "send_message", to=KEEPER, text="Hello.")
    second = await do(env, "end_shift")
    assert second.new_shift
    assert "Order a valve" in second.text
    assert "shift 2 of 2" in second.text
    assert f"from {KEEPER}" in second.text
    assert not running(sleep)
    assert await shell(env, "cat notes; ls -A /tmp") == "kept"
    assert "running late" not in (await do(env, "inbox")).text
    assert "last shift" in (await do(env, "end_shift")).text


async def test_the_world_goes_on_after_an_early_submit(env):
    await do(env, "submit")
    grade = await env.grade()
    assert job_of(env).alarms == [day(2, 16)]
    assert grade.details["left_at"] == "2027-03-01T09:00:00"


@pytest.mark.parametrize(
    ("hours", "asked", "answered"),
    [
        (Hours(), day(6, 23, 55), day(7, 0, 5)),
        (Hours(start=time(9), end=time(17), days=range(5)), day(5, 16, 55), day(8, 9)),
        (Hours(start=time(22), end=time(6), days=[0]), day(2, 3), day(2, 3, 10)),
        (Hours(start=time(22), end=time(6), days=[0]), day(2, 6), day(8, 22)),
    ],
)
def test_a_reply_comes_within_working_hours(hours, asked, answered):
    assert Person(name="A", role="a", hours=hours).replies_at(asked) == answered


def test_somebody_who_is_away_replies_on_return():
    person = Person(name="A", role="a", hours=Hours(start=time(9)), away=[(day(1, 0), day(3, 2))])
    assert person.replies_at(day(1, 12)) == day(3, 9)


async def test_the_clock_runs_in_shifts_that_are_back_to_back(make_job):
    class RoundTheClock(Depot):
        def draw(self, rng):
            super().draw(rng)
            self.shifts = [Shift(start=day(1, n), end=day(1, n + 4)) for n in (9, 13)]

    env = make_job(RoundTheClock)
    await env.reset(0)
    await do(env, "wait", wake=False)
    assert "13:00" in (await do(env, "bash", command="true")).text
    await do(env, "end_shift")
    assert "13:30" in (await do(env, "order", size=1)).text
