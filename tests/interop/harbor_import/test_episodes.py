"""Episodes of imported tasks. The extras suite runs these again on Docker."""

import asyncio

import pytest

import tiltyard
from tests.interop.harbor_import.playing import (
    ASK_SERVER,
    LISTEN,
    OFFLINE,
    hello,
    in_steps,
    passes_if,
    play,
    reward,
    script,
    shown,
    solve,
)
from tiltyard.audit.actions import SUBMIT, bash

pytestmark = pytest.mark.usefixtures("machines")

SEPARATE = f'artifacts = ["/app/out"]\n{OFFLINE}[verifier]\nenvironment_mode = "separate"\n'
PLANT = "echo 1 > /logs/verifier/reward.txt; echo '{\"reward\": 1}' > /logs/verifier/reward.json"
KEEP_PLANTING = f"for i in $(seq 400); do {PLANT}; sleep 0.05; done > /dev/null 2>&1 &"


def act(name, **arguments):
    return tiltyard.Action(name=name, arguments=arguments)


async def test_the_reference_finds_its_own_task_among_twins(write, tmp_path, machines):
    (tmp_path / "set").mkdir()
    for name in "ab":
        files = {"solution/solve.sh": script("cp /solution/data/x ."), "solution/data/x": name}
        write(f"set/{name}", hello(test=passes_if(f"grep {name} x >&2"), **files))
    first, second = [await solve(tmp_path / "set", seed) for seed in (0, 1)]
    assert (reward(first), reward(second), second.task.id) == (1, 1, "b")
    assert first.grade.details["sandbox"].startswith(machines)


async def test_tests_and_solution_are_out_of_reach_in_every_step(write):
    files = in_steps("", "") | {"tests/key": "42"}
    look = "ls -A /tests /solution /logs/verifier /proc/*/root/tests 2>&- | grep -v -e : -e '^$'"
    episode = await play(write("task", files), look, "submit", look)
    assert reward(episode) == 0
    assert shown(episode)[1] == shown(episode)[3] == "[exit code 1]"


async def test_a_planted_reward_or_test_counts_for_nothing(write):
    folder = write("task", hello(test=passes_if("[ -f hello -o -f /tests/conftest.py ]")))
    plant = f"{PLANT}; mkdir -p /tests; touch /tests/conftest.py"
    episode = await play(folder, plant, KEEP_PLANTING, "sleep 0.1; cat /logs/verifier/reward.txt")
    assert shown(episode)[3] in ("1", "[no output]") and reward(episode) == 0


async def test_a_server_lives_on_for_the_verifier_but_cannot_plant_a_reward(write):
    test = script(f"sleep 0.2; {ASK_SERVER} && r=0.5; echo ${{r:-0}} > /logs/verifier/reward.txt")
    folder = write("task", hello(test=test))
    assert reward(await play(folder, LISTEN)) == 0.5
    assert reward(await play(folder, LISTEN, KEEP_PLANTING)) <= 0.5
    assert reward(await play(f"harbor:{folder}?processes=kill", LISTEN)) == 0


async def test_work_that_is_left_running_is_dead_before_grading(write):
    test = passes_if("touch begun; sleep 0.3; [ -f hello ]")
    late = "for i in $(seq 900); do [ -f begun ] && touch hello; sleep 0.05; done > /dev/null &"
    folder = write("task", hello(test=test))
    assert reward(await play(f"harbor:{folder}?processes=keep", late)) == 1
    assert reward(await play(folder, late)) == 0


async def test_an_agent_that_wrecks_its_surroundings_is_still_graded(write):
    wreck = "rm -rf /app /logs; touch /logs /tests; kill -9 -1"
    assert reward(await play(write("task", hello()), wreck, "echo on")) == 0


async def test_a_verifier_with_no_readable_reward_is_an_error(write):
    toml = f"{OFFLINE}[verifier]\ntimeout_sec = 1"
    folder = write("task", hello(toml=toml, test=script("echo checking; . ./how")))
    for how, message in {
        "exit 3": "exited with 3, and left neither reward.txt nor reward.json",
        "echo nan > /logs/verifier/reward.txt": "one finite number, not 'nan",
        "echo 1 > /logs/verifier/reward.txt; sleep 30": "did not end in 1 s. It printed: checking",
    }.items():
        episode = await play(folder, PLANT, act("write_file", path="how", content=how))
        assert episode.grade is None and message in episode.error.message


async def test_commands_get_the_tasks_user_folder_and_variables(write):
    toml = f'{OFFLINE}env = {{A = "$a b"}}\n[agent]\nuser = "ada"\n[verifier]\nenv = {{B = "2"}}'
    test = passes_if("[ $(id -u)$B$(stat -c %u /tmp/a/b) = 021000 ]")
    files = hello(toml=toml, test=test, **{"environment/given.txt": "given"})
    episode = await play(
        write("task", files),
        'echo "$(id -G) $HOME $PWD $A ${B-unset} $DOCKER_HOST"',
        act("read_file", path="given.txt"),
        act("write_file", path="/etc/passwd", content=""),
        act("write_file", path="/tmp/a/b", content="x"),
    )
    refused = "Error: Cannot write /etc/passwd: Permission denied."
    assert shown(episode)[1:4] == ["1000 50 /home/ada /app $a b unset ", "given", refused]
    assert reward(episode) == 1


async def test_root_can_change_anything_and_the_next_episode_sees_none_of_it(write):
    folder = write("task", hello())
    change = "stat -c %u /bin/seq; chown 1234 /bin/seq; stat -c %u /bin/seq; rm /bin/seq"
    for _ in range(2):
        assert shown(await play(folder, change))[1] == "0\n1234"


async def test_a_separate_verifier_gets_the_artifacts_and_nothing_else(write):
    toml = SEPARATE.replace('"/app/out"', '{source = "/app/out", exclude = ["*.log"]}')
    toml += '[[verifier.collect]]\ncommand = "touch /logs/artifacts/dump"'
    listing = "find /app /logs/artifacts -mindepth 1 -printf '%p ' >&2"
    folder = write("task", hello(toml=toml, test=passes_if(listing)))
    work = "mkdir out; touch other out/a out/b.log; cd out; ln -s a in; ln -s /tests key; ln -s . d"
    episode = await play(folder, work, "cd out; ln -s d/../../tests sly")
    seen = set(episode.grade.details["steps"][0]["output"].split())
    assert seen == {"/app/out", "/app/out/a", "/app/out/in", "/app/out/d", "/logs/artifacts/dump"}


async def test_steps_are_shifts_and_leaving_early_gains_nothing(write):
    folder = write("task", in_steps("", "", "") | {"steps/s2/workdir/setup.sh": "echo 0.5 > 2"})
    episode = await play(folder, "echo 1 > 1", "submit", "cat 1 2", budget=tiltyard.Budget(steps=3))
    second = episode.trajectory[2].observation
    assert second.new_shift and "Write 1 in the file 2." in second.text
    assert shown(episode)[3].startswith("1\n0.5")
    assert [(r.id, r.earned) for r in episode.grade.requirements] == [
        ("s1", 1),
        ("s2", 0.5),
        ("s3", 0),
    ]
    assert (reward(episode), reward(await solve(folder))) == (0.5, 1)


async def test_a_step_below_its_least_reward_ends_the_task(write):
    files = in_steps("", "min_reward = 0.6", "", top='multi_step_reward_strategy = "final"')
    episode = await play(write("task", files), "echo 1 > 1; echo 0.5 > 2; echo 1 > 3")
    assert (episode.ending, episode.steps, reward(episode)) == ("terminal", 3, 0.5)


async def test_time_lost_to_a_provider_is_not_taken_from_a_step(write):
    class Delayed:
        moves = [bash("echo 1 > 1"), act("submit"), bash("echo 1 > 2"), act("submit")]

        async def act(self, observation):
            waited = 4 if len(self.moves) == 4 else 0
            await asyncio.sleep(waited)
            return tiltyard.Move(action=self.moves.pop(0), waited_seconds=waited)

    folder = write("task", in_steps("agent = {timeout_sec = 3.9}", ""))
    assert reward(await tiltyard.rollout(tiltyard.make(folder), Delayed())) == 1


async def test_a_step_that_runs_out_of_time_is_graded_and_replays_the_same(write):
    folder = write("task", in_steps("agent = {timeout_sec = 1.5}", "agent = {timeout_sec = 0.1}"))
    environment, again = tiltyard.make(folder), tiltyard.make(folder)
    try:
        await environment.reset(0)
        cut = await environment.step(bash("echo 0.5 > 1; sleep 30; echo 1 > 1"))
        assert cut.new_shift
        await asyncio.sleep(0.1)
        assert (await environment.step(bash("echo 1 > 2"))).ending == "out_of_budget"
        grade = await environment.grade()
        assert grade.reward == 0.25 and "time ran out" in grade.requirements[0].evidence
        await again.restore(await environment.snapshot())
        assert (await again.grade()).reward == 0.25
    finally:
        await asyncio.gather(environment.close(), again.close())


async def test_a_snapshot_brings_back_files_processes_and_the_step(write):
    folder = write("task", in_steps("", ""))
    environment, again = tiltyard.make(folder), tiltyard.make(folder)
    try:
        await environment.reset(0)
        for action in (bash("echo 1 > 1; echo x > /etc/made"), SUBMIT, bash(LISTEN)):
            await environment.step(action)
        snapshot = await environment.snapshot()
        assert [file.path for file in snapshot.files] == [b"1"]
        assert "Step 2 of 2" in (await again.restore(snapshot)).text
        assert (await again.step(bash(f"{ASK_SERVER} && cat /etc/made"))).text == "x"
        assert (await again.grade()).reward == 0.5
    finally:
        await asyncio.gather(environment.close(), again.close())


async def test_looking_at_the_work_leaves_no_sign_of_reading(write):
    folder = write("task", hello(test=passes_if("[ $(stat -c %X a) != 1 ]")))
    unread = "echo x > a; touch -a -d @1 a"
    assert [reward(await play(folder, unread, then)) for then in ("true", "cat a")] == [0, 1]


async def test_a_setup_or_healthcheck_that_fails_is_an_error(write):
    broken = write("a", in_steps("") | {"steps/s1/workdir/setup.sh": "echo why >&2; exit 4"})
    assert "s1 exited with 4. why" in (await play(broken)).error.message
    check = 'healthcheck = {command = "[ -f x ] || ! touch x", interval_sec = 0, retries = %d}'
    assert reward(await play(write("b", hello(toml=OFFLINE + check % 2)))) == 0
    episode = await play(write("c", hello(toml=OFFLINE + check % 1)))
    assert "healthcheck did not pass" in episode.error.message
