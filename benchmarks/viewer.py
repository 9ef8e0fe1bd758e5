"""The viewer over 100,000 episodes, and an episode of 10,000 steps in Chromium.

python benchmarks/viewer.py [FOLDER]    # a folder keeps the store for the next time
"""

import contextlib
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from tiltyard import Action, Budget, Grade, Move, Observation, Requirement, Spec, Task, Text, Usage
from tiltyard.core.value import digest_of
from tiltyard.jobs.rubric import CAPABILITIES
from tiltyard.runs.episode import Episode, Failure, Step
from tiltyard.runs.store import Run, WritableStore

AGENTS, ENVIRONMENTS, SEEDS, ATTEMPTS, STEPS = 5, 4, 1250, 4, 10_000
# Scrolls 300 px a frame, and notes each frame's length and whether the screen had steps on it.
SCROLL = """async () => {
  const frames = [];
  let before = await new Promise(requestAnimationFrame), blank = 0, most = 0;
  for (let n = 0; n < 900; n++) {
    scrollBy(0, 300);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - before);
    before = now;
    blank += !document.elementFromPoint(500, 400).closest(".step");
    most = Math.max(most, document.getElementsByClassName("step").length);
  }
  return { frames, blank, most };
}"""


def fill(folder: Path) -> None:
    """Through the real writer. The rewards are drawn at random, from ten requirements each."""
    rng = random.Random(0)
    outcomes = [
        [Requirement(id=c, earned=n, capability=c, evidence="What was found. " * 4) for n in (0, 1)]
        for c in CAPABILITIES
    ]
    failure = Failure(stage="agent", type="ModelError", message="HTTP 429")
    with WritableStore(folder) as store:
        for number in range(AGENTS * ENVIRONMENTS):
            spec, skill = Spec(name=f"job-{number // AGENTS}"), 0.55 + number % AGENTS / 10
            same = {"environment": spec, "agent": f"model-{number % AGENTS}", "budget": Budget()}
            store.add_run(Run(id=f"run{number}", source=spec.name, **same))
            for seed, attempt in (divmod(n, ATTEMPTS) for n in range(SEEDS * ATTEMPTS)):
                grade = Grade.of(both[rng.random() < skill] for both in outcomes)
                episode = Episode(
                    id=f"run{number}-{seed}-{attempt}",
                    run=f"run{number}",
                    task=Task(seed=seed),
                    attempt=attempt,
                    steps=rng.randint(5, 80),
                    usage=Usage(input_tokens=rng.randint(9000, 400_000), output_tokens=3000),
                    **({"error": failure} if rng.random() < 0.01 else {"grade": grade}),
                    **same,
                )
                store.finish(episode)
        for number in range(STEPS):
            action = Action(name="bash", arguments={"command": f"make test-{number}"})
            seen = Observation(parts=(Text(text="A line of output.\n" * rng.randint(1, 30)),))
            move = Move(action=action, text="The next thing to try.")
            store.add_step("run0-0-0", Step(number=number, seconds=1, move=move, observation=seen))


@contextlib.contextmanager
def viewing(folder: Path):
    command = [sys.executable, "-m", "tiltyard", "view", str(folder), "--port", "0", "--json"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            process, took = psutil.Process(server.pid), time.perf_counter() - began
            print(f"It starts in {took:.2f} s, {sum(process.cpu_times()[:2]):.2f} s of processor")
            yield url, process
        finally:
            server.kill()


def open_page(page, url: str, server: psutil.Process, route: str, name: str, sign: str) -> None:
    page.goto("about:blank")
    began, spent = time.perf_counter(), sum(server.cpu_times()[:2])
    page.goto(f"{url}/#/{route}")
    page.wait_for_selector(sign, timeout=600_000)
    took, spent = time.perf_counter() - began, sum(server.cpu_times()[:2]) - spent
    status = Path(f"/proc/{server.pid}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    print(f"{name}: {took:.2f} s, {spent:.2f} s of the server's processor, its peak {peak:.0f} MB")


def measure(folder: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.wait_for_timeout(3000)  # A new browser is busy with itself, and a user's is open.
        with viewing(folder) as (url, server):
            for route, name, sign in (
                ("models", "The overview, first", ".dot"),
                ("models", "The overview, again", ".dot"),
                ("capabilities", "By capability", ".heat"),
                ("failures", "What goes wrong", ".misses"),
                ("episodes/all/all/1", "Episodes", "[data-pick]"),
                (f"episode/{digest_of('.')[:8]}/run0-0-0?step=5000", "Step 5,000", ".chosen"),
            ):
                open_page(page, url, server, route, name, sign)
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable", {"timeDomain": "threadTicks"})
            scrolled = page.evaluate(SCROLL)
            metrics = {
                m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]
            }
            cuts = statistics.quantiles(scrolled["frames"], n=100)
            print(
                f"Scrolling: frames of {cuts[49]:.0f} ms, {cuts[94]:.0f} ms at the 95th centile; "
                f"{metrics['TaskDuration'] / 0.9:.1f} ms of the page's processor time for each; "
                f"{scrolled['blank']} of 900 blank; at most {scrolled['most']} steps in the page"
            )
        with contextlib.closing(sqlite3.connect(folder / "tiltyard.db")) as db:
            db.execute("DROP TABLE figures")
        with viewing(folder) as (url, server):
            open_page(page, url, server, "models", "The overview, with no index yet", ".dot")
    began = time.perf_counter()
    command = [sys.executable, "-m", "tiltyard", "report", str(folder)]
    subprocess.run(command, check=True, capture_output=True)
    size = (folder / "report.html").stat().st_size / 1e6
    print(f"A report: {time.perf_counter() - began:.1f} s, {size:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[1] if sys.argv[1:] else scratch)
        if not (folder / "tiltyard.db").exists():
            fill(folder)
        print(f"Load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        measure(folder)
        print(f"Load {os.getloadavg()[0]:.1f}")
