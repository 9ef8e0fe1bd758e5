"""examples/Containerfile as it is. Builds here have no network, so the base image holds the
Debian packages already, and the wheels for pip."""

import contextlib
import json
import os
import secrets
import subprocess
import sys

import pytest

from tests import debian_engine
from tests.processes import ROOT, WORDCOUNT, wait_for

BASE = f"""\
FROM {debian_engine.DEBIAN}
COPY . /wheels
ENV PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels
RUN echo 'Acquire::Retries "0";' > /etc/apt/apt.conf.d/offline
"""
OPTIONS = [f"--security-opt={name}=unconfined" for name in ("seccomp", "apparmor", "systempaths")]
URL = "http://127.0.0.1:8000"
# It must see neither the tests nor the token.
BLIND = "[ ! -e /env ] && ! grep -qs TILTYARD_TOKEN= /proc/*/environ"
SOLVE = f"cmd:{BLIND} && echo 'wc -w < $1' > count.sh"


@pytest.fixture(scope="module")
def docker(tmp_path_factory):
    wheels, dist = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("dist")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", dist, ROOT], check=True)
    wanted = ["--python-version=3.11", "--only-binary=:all:", "--dest", wheels, *dist.iterdir()]
    subprocess.run([*pip, "download", *wanted], check=True)
    (wheels / "Dockerfile").write_text(BASE)
    with debian_engine.engine() as variables:

        def call(*arguments, status=0):
            done = subprocess.run(
                ["docker", *arguments], env=os.environ | variables, capture_output=True, text=True
            )
            assert status in (None, done.returncode), done.stdout + done.stderr
            return done

        call("build", "--network=none", "--tag=base", wheels)
        recipe = ("--file", ROOT / "examples/Containerfile", "--build-arg=BASE=base")
        call("build", "--network=none", "--tag=tiltyard", *recipe, dist)
        yield call


@contextlib.contextmanager
def served(docker, env, options):
    """What plays an episode on it, from within, since the engine has no network."""
    flags = ["--init", "--network=none", f"--env=TILTYARD_TOKEN={secrets.token_hex(16)}", *options]
    flags += ["--volume", f"{WORDCOUNT}:/env/wordcount:ro"]
    id = docker("run", "--detach", *flags, "tiltyard", env).stdout.strip()

    def play(agent, status=0):
        done = docker("exec", id, "tiltyard", "run", URL, "--agent", agent, "--json", status=status)
        return json.loads(done.stdout)["episodes"][0]

    try:
        probe = ("exec", id, "curl", "--silent", URL)
        wait_for(lambda: docker(*probe, status=None).returncode == 0, 120)
        yield play
    finally:
        docker("rm", "--force", id)


def test_a_project_is_served_in_sandboxes(docker):
    with served(docker, "/env/wordcount", OPTIONS) as play:
        assert [play(agent)["reward"] for agent in (SOLVE, "empty")] == [1, 0]


def test_a_job_is_served(docker):
    with served(docker, "invoice-approval", OPTIONS) as play:
        episode = play("cmd:readdoc . > /dev/null && echo Read.")
    assert episode["reward"] is not None and episode["steps"] == 2


def test_without_the_options_an_episode_is_an_error_and_not_a_zero(docker):
    with served(docker, "/env/wordcount", []) as play:
        episode = play(SOLVE, status=1)
    assert episode["reward"] is None and "sandbox" in episode["error"]["message"]


def test_without_a_token_it_does_not_start(docker):
    assert "Set a token" in docker("run", "--network=none", "tiltyard", "toy24", status=2).stderr
