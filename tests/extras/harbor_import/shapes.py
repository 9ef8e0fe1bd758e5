"""Tasks of each shape: what is written into Harbor's template, and what three attempts earn."""

from typing import NamedTuple

from tests.interop.harbor_import.playing import ASK_SERVER, IMAGE, LISTEN, script


class Shape(NamedTuple):
    """
    Attributes:
        init: Options of `harbor task init`.
        toml: Values by dotted path, set in the template's task.toml. `text` replaces it whole.
        added: Lines for the ends of the template's files, or new files.
        partial: What stands in `added` for the solutions of a partial attempt.
        rewards: Of the oracle, nop and the partial attempt. None is an error.
    """

    init: str
    toml: dict[str, object]
    added: dict[str, str]
    partial: dict[str, str]
    rewards: tuple[float | None, ...] = (1, 0, 0.5)
    is_fast: bool = True


def halves(first, second, write="echo $r > /logs/verifier/reward.txt"):
    points = f"n=0; {first} && n=$((n + 1)); {second} && n=$((n + 1))"
    return f"{points}; all=(0 0.5 1); r=${{all[n]}}; {write}"


SHARED, SEPARATE = "--verifier-mode shared", "--verifier-mode separate"
SOLVE, TEST, DOCKERFILE = "solution/solve.sh", "tests/test.sh", "environment/Dockerfile"
A_AND_B = {SOLVE: "touch a b", TEST: halves("[ -f a ]", "[ -f /app/b ]")}
ONLY_A = {SOLVE: "touch a"}
JSON = (
    'cd /logs/verifier; echo 0 > reward.txt; echo "{\\"reward\\": $r, \\"n\\": $n}" > reward.json'
)
STEPS = {
    "steps/step-1/solution/solve.sh": "touch a b",
    "steps/step-1/tests/test.sh": halves("[ -f a ]", "[ -f b ]"),
    "steps/step-2/solution/solve.sh": "cp given c; cp made d",
    "steps/step-2/tests/test.sh": halves("[ -f c ]", "[ -f d ]"),
    "steps/step-2/workdir/given": "1",
    "steps/step-2/workdir/setup.sh": "touch made",
}
FIRST, SECOND = "steps/step-1/solution/solve.sh", "steps/step-2/solution/solve.sh"
COUNTER = """\
socket(S, 2, 1, 0); bind(S, pack 'S n N x8', 2, 7000, 0); listen(S, 5);
while (accept C, S) { my $line = <C>; open F, '>>', '/tmp/heard'; print F $line; close F; close C }
"""
SIDECAR = """\
services:
  main:
    depends_on: {counter: {condition: service_healthy}}
    volumes: ["common:/common"]
    stop_grace_period: 0s
  counter:
    build: counter
    volumes: ["common:/common"]
    stop_grace_period: 0s
    environment: {WORD: "${WORD}"}
    command: [sh, -c, "echo $$WORD > /common/word; exec perl /counter.pl"]
    healthcheck:
      {test: [CMD, bash, -c, "echo > /dev/tcp/127.0.0.1/7000"], interval: 1s, retries: 60}
volumes: {common: {}}
"""
TELL = "(echo $(cat /common/word)$1 >&3; cat <&3) 3<> /dev/tcp/counter/7000"

SHAPES = {
    "untouched": Shape(SEPARATE, {}, {}, {}, (None, None, None)),
    "shared": Shape(SHARED, {}, A_AND_B, ONLY_A),
    "json": Shape(SHARED, {}, {**A_AND_B, TEST: halves("[ -f a ]", "[ -f b ]", JSON)}, ONLY_A),
    "separate": Shape(
        SEPARATE,
        {
            "artifacts": ["/app/a"],
            "verifier.collect": [{"command": "cp b /logs/artifacts/"}],
        },
        {**A_AND_B, TEST: halves("[ -f a ]", "[ -f /logs/artifacts/b -a ! -f b ]")},
        ONLY_A,
    ),
    "first-schema": Shape(
        SHARED,
        {
            "text": 'version = "1.0"\n[metadata]\nlevel = "easy"\n[agent]\ntimeout_sec = 600.0\n'
            '[environment]\ncpus = 1\nmemory = "1G"\nstorage = "2G"\nallow_internet = true\n'
        },
        A_AND_B,
        ONLY_A,
    ),
    "prebuilt": Shape(
        SHARED,
        {
            "environment.docker_image": IMAGE,
            "environment.workdir": "/tmp",
            "environment.env": {"A": "${UNSET_HERE:-a}"},
            "environment.healthcheck": {"command": "[ -f given ]"},
            "agent.user": "ada",
            "solution.env": {"B": "b"},
            "verifier.env": {"OWNER": "1000"},
        },
        {
            DOCKERFILE: None,
            "environment/given": "1",
            SOLVE: "cp given $A; cp given $B",
            TEST: halves("[ -f /tmp/a ]", "[ $(id -u)$(stat -c %u b) = 0$OWNER ]"),
        },
        ONLY_A,
    ),
    "server": Shape(
        SHARED, {}, {SOLVE: f"touch a; {LISTEN}", TEST: halves("[ -f a ]", ASK_SERVER)}, ONLY_A
    ),
    "entrypoint": Shape(
        SHARED,
        {"environment.healthcheck": {"command": "[ -f given ]", "interval_sec": 1, "retries": 30}},
        {
            **A_AND_B,
            DOCKERFILE: 'ENTRYPOINT ["sh", "-c", "touch given; exec \\"$@\\"", "sh"]',
            SOLVE: "cp given a; cp given b",
        },
        ONLY_A,
        is_fast=False,
    ),
    "out-of-time": Shape(
        SHARED, {"agent.timeout_sec": 90}, A_AND_B, {SOLVE: "touch a; sleep 120; touch b"}
    ),
    "steps-mean": Shape(f"{SHARED} --steps 2", {}, STEPS, {FIRST: "touch a"}, (1, 0, 0.75)),
    "steps-final-separate": Shape(
        f"{SEPARATE} --steps 2",
        {"multi_step_reward_strategy": "final", "artifacts": ["/app"]},
        STEPS,
        {SECOND: "touch c"},
    ),
    "steps-least": Shape(
        f"{SHARED} --steps 2", {"steps.0.min_reward": 0.75}, STEPS, {FIRST: "touch a"}
    ),
    "sidecar": Shape(
        SEPARATE,
        {
            "environment.env": {"WORD": "plum"},
            "artifacts": [{"source": "/tmp/dump", "service": "counter"}],
            "verifier.collect": [{"command": "cp /tmp/heard /tmp/dump", "service": "counter"}],
        },
        {
            "environment/docker-compose.yaml": SIDECAR,
            "environment/counter/Dockerfile": f"FROM {IMAGE}\nCOPY counter.pl /",
            "environment/counter/counter.pl": COUNTER,
            "solution/tell": script(TELL),
            SOLVE: "bash /solution/tell 1; bash /solution/tell 2",
            TEST: halves("grep plum1 /tmp/dump", "grep plum2 /tmp/dump"),
        },
        {SOLVE: "bash /solution/tell 1"},
        is_fast=False,
    ),
}
