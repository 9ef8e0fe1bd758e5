"""What an episode costs on a cluster. As root, with the extra `ray`: python -m benchmarks.cluster

The figures are from the middle half of a run, so they leave out its start and its end.
"""

import ctypes
import http.server
import os
import platform
import re
import struct
import subprocess
import tempfile
import threading
from pathlib import Path

import psutil

import tiltyard
from benchmarks.speed.playing import ANSWER, PROJECT
from benchmarks.speed.timing import require
from tests.extras.ray import nodes
from tests.extras.ray.test_models import KEY, Provider
from tests.processes import COMMAND

_PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241}
_MIB = 2**20


class CpuClock:
    """Of this thread and all that it starts from now on. `getrusage` misses a killed sandbox."""

    def __init__(self) -> None:
        software, task_clock, inherit = 1, 1, 0b10
        event = struct.pack("IIQQQQQ16x", software, 64, task_clock, 0, 0, 0, inherit)
        call = _PERF_EVENT_OPEN[platform.machine()]
        self._file = ctypes.CDLL(None).syscall(call, event, 0, -1, -1, 0)
        require(self._file >= 0, "the kernel gives no performance counter")

    def seconds(self) -> float:
        return struct.unpack("Q", os.read(self._file, 8))[0] / 1e9


def _is_a_worker(process: psutil.Process) -> bool:
    try:
        return process.name().startswith("ray::Tiltyard") and process.parent().name() == "raylet"
    except psutil.Error:
        return False


def _mib(processes: list[psutil.Process]) -> float:
    total = 0
    for process in processes:
        try:
            total += process.memory_full_info().pss
        except psutil.Error:
            continue
    return total / _MIB


def row(name: str, count: int, arguments: list[str], node: nodes.Node, everything: CpuClock) -> str:
    here, marks, said = CpuClock(), [], ""
    with tempfile.TemporaryDirectory() as out:
        flags = ["--seeds", f"0-{count - 1}", "--out", out, "--ray", nodes.ADDRESS]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*COMMAND, "run", *arguments, *flags], **pipes) as command:
            for said in command.stderr:
                done = re.match(r"\[(\d+)/", said)
                if done and int(done[1]) in (count // 4, 3 * count // 4):
                    marks.append((here.seconds(), everything.seconds()))
                    if len(marks) == 2:
                        (worker,) = filter(_is_a_worker, node.processes())
                        memory = _mib([worker, *worker.children(recursive=True)])
                        ours = _mib([psutil.Process(command.pid)])
        require(command.returncode == 0, said)
        blocks = sum(path.stat().st_blocks for path in Path(out).rglob("*"))
        with tiltyard.Store(out) as store:
            steps = sum(episode.steps for episode in store.episodes()) / count
    in_command, in_all = (2000 * (end - start) / count for start, end in zip(*marks, strict=True))
    cells = (steps, in_all - in_command, in_command, memory, ours, blocks / 2 / count)
    return f"| {name} | {count} | " + " | ".join(f"{cell:.1f}" for cell in cells) + " |"


def main() -> None:
    print(
        "| Episode | Played | Steps | Cluster CPU, ms | Command's CPU, ms | Worker, MiB "
        "| Command, MiB | Stored, KiB |\n|---|---|---|---|---|---|---|---|"
    )
    os.environ["OPENAI_API_KEY"] = KEY
    with nodes.own_network(), http.server.ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()  # on no clock
        model = ["--agent", "openai/m", "--base-url", f"http://127.0.0.1:{server.server_port}/v1"]
        rows = (
            ("A trivial project", 400, [PROJECT, "--agent", f"cmd:{ANSWER}"]),
            ("`toy24`", 2000, ["toy24", "--agent", "reference"]),
            ("`toy24`, two requests to a model", 400, ["toy24", *model]),
            ("`invoice-approval`", 16, ["invoice-approval", "--agent", "reference"]),
        )
        everything, cache = CpuClock(), str(tiltyard.cache_folder())
        with nodes.head() as cluster, cluster.add(TILTYARD_CACHE=cache) as node:
            idle = _mib(node.processes())
            for each in rows:
                print(row(*each, node, everything), flush=True)
    print(f"\nAn idle node's own processes take {idle:.0f} MiB.")


if __name__ == "__main__":
    main()
