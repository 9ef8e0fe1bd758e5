"""A whole episode, beside Harbor and Inspect; and episodes a second on two cores."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from pathlib import Path

from benchmarks.speed import peers
from benchmarks.speed.playing import ANSWER, PROJECT, player, run_command
from benchmarks.speed.table import Line, faster, times
from benchmarks.speed.timing import BARE_BWRAP, bare_bwrap, medians, on_cores, require

TYPIST = "py:benchmarks.speed.playing:Typist"

_PEER_ROUNDS = 3
_QUIET = {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}


async def episode() -> AsyncIterator[Line]:
    what = "A whole episode"
    with player(PROJECT) as play:
        ours, floor = await medians(200, lambda: play(ANSWER), bare_bwrap)
    yield times(what, ours, "bare `bwrap`", floor, 6)
    with peers.engine() as variables, tempfile.TemporaryDirectory() as folder:
        yield faster(what, ours, *_harbor(variables, Path(folder, "harbor")), 100)
        yield faster(what, ours, *_inspect(variables, Path(folder, "inspect")))


async def cores() -> AsyncIterator[Line]:
    """The floor shows what the second core can add here, which is less if it is a hyperthread."""
    usable = sorted(os.sched_getaffinity(0))
    if len(usable) < 2:
        yield Line("Episodes a second on two cores")
        return
    for what, seconds_each, least in (
        ("Episodes", lambda cores: run_command(PROJECT, TYPIST, 128, cores).seconds, 1.7),
        ("Episodes of a job", _job_seconds, 1.7),
        ("Bare `bwrap`s", _bare_seconds, None),
    ):
        rounds = [[1 / seconds_each(usable[:count]) for count in (1, 2)] for _ in range(3)]
        one, two = map(statistics.median, zip(*rounds, strict=True))
        figures = f"{two:.0f}", f"one core: {one:.0f}", f"{two / one:.2f} times"
        verdict = (f"at least {least}", two / one >= least) if least else ()
        yield Line(f"{what} a second on two cores", *figures, *verdict)


def _job_seconds(cores: Sequence[int]) -> float:
    return run_command("hospital-ward", "empty", 40, cores, workers=len(cores)).seconds


def _bare_seconds(cores: Sequence[int], count: int = 200) -> float:
    argv = [*on_cores(cores), "xargs", "--max-procs=8", "--max-args=1", *BARE_BWRAP]
    began = time.perf_counter()
    subprocess.run(argv, input=b"x\n" * count, check=True)
    return (time.perf_counter() - began) / count


def _harbor(variables: dict[str, str], out: Path) -> tuple[str, float]:
    """By Harbor's own record of each trial, which leaves out the command's start-up."""
    programs, version = peers.installed("harbor")
    flags = ["--yes", "--quiet", "--no-delete", "-n", 1, "-k", _PEER_ROUNDS, "-o", out]
    command = [programs / "harbor", "run", "-p", peers.TRIVIAL / "harbor", "-a", "oracle"]
    peers.call(*command, *flags, variables=variables | _QUIET)
    seconds = []
    for file in out.glob("*/*/result.json"):
        trial = json.loads(file.read_text())
        require(trial["verifier_result"] == {"rewards": {"reward": 1}}, trial["exception_info"])
        began, ended = (datetime.fromisoformat(trial[f"{k}_at"]) for k in ("started", "finished"))
        seconds.append((ended - began).total_seconds())
    return f"Harbor {version}", statistics.median(seconds)


def _inspect(variables: dict[str, str], out: Path) -> tuple[str, float]:
    programs, version = peers.installed("inspect-ai")
    script = [programs / "python", "-I", peers.TRIVIAL / "inspect_eval.py", _PEER_ROUNDS, out]
    seconds = json.loads(peers.call(*script, variables=variables).splitlines()[-1])
    return f"Inspect {version}", statistics.median(seconds)
