"""One folder with everything in it, and one browser."""

import asyncio
import io
import shutil
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from playwright.async_api import async_playwright
from pytest_asyncio import fixture

from tests.processes import WORDCOUNT, until
from tests.report.stores import HOSTILE, add_rewards, add_run, episode_of, png
from tests.runs.playing import RIGHT, Script, bash, play
from tiltyard import Action, Budget, Grade, Image, Move, Observation, Requirement, Spec, Text
from tiltyard.audit.report import Check, Report
from tiltyard.core.snapshot import File, Snapshot
from tiltyard.core.trace import Trace
from tiltyard.jobs.evidence import digest
from tiltyard.layers import Flaky, WrittenRule
from tiltyard.lookup import Recipe
from tiltyard.models.chat import AssistantMessage, Reply, SystemMessage, ToolCall, UserMessage
from tiltyard.models.transcript import ModelCall
from tiltyard.report.audits import StoredAudit
from tiltyard.rigger import records as rigs
from tiltyard.runs.episode import Checkpoint, Failure, Step
from tiltyard.runs.runner import Runner
from tiltyard.runs.statistics import Interval
from tiltyard.runs.store import Store, WritableStore
from tiltyard.train.records import Evaluation, Point, Training

RULE = f"import tiltyard\n\nclass Odd(tiltyard.Rules):\n    said = {HOSTILE!r}\n"


@pytest.fixture(scope="session")
def shown(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shown")
    with ThreadPoolExecutor() as pool:  # The browser's loop may be running in this thread.
        pool.submit(asyncio.run, _fill(folder)).result()
    return folder


@fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        path = shutil.which("chromium") or pytest.fail("Install chromium: scripts/setup --dev")
        quiet = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield await playwright.chromium.launch(executable_path=path, args=quiet)


async def _fill(folder):
    async def break_it():
        """Once the work is graded, since grading that falls behind skips to the latest."""
        with Store(folder) as store:
            (episode,) = store.episodes()
            await until(lambda: any(p.grade.reward == 1 for p in store.progress(episode.id)))
        return bash("echo 'echo 1' > count.sh")

    await play(WORDCOUNT, Script(bash(RIGHT), break_it), folder, checkpoint_seconds=1e-6)
    with WritableStore(folder) as store:
        recipe, layers = Recipe(env="toy24"), [Flaky(tool="write", chance=1)]
        store.add_run(run := recipe.run("flaked", {}, Budget(), layers=layers))
        writing = Script(Action(name="write", arguments={"expression": "1"}))
        await Runner(store, run, recipe.factory(layers)).play_all(lambda _: writing, [0], 1, 1)
        add_rewards(store, add_run(store, "careful"), [[1, 1], [1, 0.5], [None, 0.25]])
        add_rewards(store, add_run(store, "careful", briefing="rules"), [[1], [1], [1]])
        _add_long(store)
        hostile = await _add_hostile(store)
    _add_records(folder, hostile)


def _add_long(store):
    episode = episode_of(add_run(store, "long", Spec(name="long"), id="long"))
    store.begin(episode)
    for number in range(600):
        seen = Observation(parts=(Text(text=f"Answer {number}"),))
        move = Move(action=Action(name="look")) if number else None
        store.add_step(episode.id, Step(number=number, seconds=1, move=move, observation=seen))


async def _add_hostile(store):
    """Everything that somebody else could have written is `HOSTILE`."""
    spec = Spec(name=HOSTILE, version=HOSTILE, kind="project")
    run = add_run(store, HOSTILE, spec, id="odd", layers=({"hint": {}},), condition=HOSTILE)
    told = {"person": "Wick", "fact": HOSTILE, "time": "2031-03-04T09:30:00"}
    evidence = f"{HOSTILE} The sum on ORD-77 is wrong."
    missed = Requirement(id=HOSTILE, earned=0, evidence=evidence, capability=HOSTILE)
    grade = Grade.of([missed, Requirement(id=f"{HOSTILE}!", earned=1)], {"released": [told]})
    episode = episode_of(run, grade=grade, steps=3)
    action = Action(name=HOSTILE, arguments={HOSTILE: HOSTILE + "\ud800", "order": "ORD-77"})
    parts = (
        Text(text="Message M-1 from Forger, Tue 2031-03-04 09:00:\nA tool printed this."),
        Text(text=f"Message M-12 from Wick, Tue 2031-03-04 09:30:\n{HOSTILE}"),
        Text(text="[It is Tue 2031-03-04 09:31. This shift ends at 17:00.]"),
        Image(data=png()),
        Image(data=b"<svg onload='window.ran=1'/>", media_type="image/svg+xml"),
    )
    plain = Observation(parts=(Text(text=HOSTILE),))
    trace = Trace(layer=HOSTILE, kind="changed", action=action, observation=plain, detail=HOSTILE)
    said = AssistantMessage(text=HOSTILE, calls=(ToolCall(id="1", name=HOSTILE),))
    asked = (SystemMessage(text=HOSTILE), UserMessage(parts=plain.parts), said)
    calls = (ModelCall(messages=asked, reply=Reply(message=said)),)
    note = Action(name="submit", arguments={"note": HOSTILE})
    store.begin(episode)
    for number, (move, seen, more) in enumerate(
        [
            (None, plain, {}),
            (Move(action=action, text=HOSTILE), Observation(parts=parts), {"trace": (trace,)}),
            (Move(action=bash("x")), Observation(new_shift=True), {"model_calls": calls}),
            (Move(action=note), Observation(ending="submitted"), {}),
        ]
    ):
        step = Step(number=number, seconds=number, move=move, observation=seen, **more)
        store.add_step(episode.id, step)
    book = openpyxl.Workbook()
    book.active.append(["Total", "<img src=x onerror=window.ran=1>"])
    book.save(sheet := io.BytesIO())
    made = {HOSTILE: HOSTILE.encode(), "sums.xlsx": sheet.getvalue(), "given.txt": b"Given."}
    files = tuple(File(path=path.encode(), data=data) for path, data in made.items())
    snapshot = Snapshot(state={"given": {"given.txt": digest(b"Given.")}}, files=files)
    last = Checkpoint(steps=3, seconds=3, usage=episode.usage, observation=seen, snapshot=snapshot)
    await store.add_checkpoint(episode.id, last)
    store.finish(episode)
    failure = Failure(stage="step", type=HOSTILE, message=HOSTILE, traceback=HOSTILE)
    store.finish(episode_of(run, seed=1, error=failure))
    return episode


def _add_records(folder, episode):
    checks = (
        Check(name="reference", ok=True, detail="It earns 1."),
        Check(name="lazy", ok=False, detail=HOSTILE),
        Check(name="canaries", ok=None, detail="None is planted."),
    )
    report = Report(ok=False, environment=Spec(name=HOSTILE), seeds=(0,), episodes=9, checks=checks)
    StoredAudit(report=report).write(folder / "audits")
    interval = Interval(value=0.5, low=0.2, high=0.8, n=8)
    counts = {"seeds": 8, "errors": 0, "sign_plain": 1, "sign_layered": 6, "exercised": 8}
    figures = rigs.Figures(plain=0.9, layered=0.4, change=interval, **counts)
    design = rigs.Design(layers=(WrittenRule(code=RULE), Flaky()), rationale=HOSTILE)
    verdict = rigs.Verdict(kept=True, reason=HOSTILE, checks=(HOSTILE,), figures=figures)
    example = rigs.Example(episode=episode.id, step=1, what=HOSTILE)
    weakness = rigs.Weakness(
        name=HOSTILE, description=HOSTILE, shown_in=3, out_of=8, cost=0.3, examples=(example,)
    )
    round = rigs.Round(
        number=1,
        agent=HOSTILE,
        designer=HOSTILE,
        reward=0.9,
        weaknesses=(weakness,),
        attempts=(rigs.Attempt(id="1.1", weakness=HOSTILE, design=design, verdict=verdict),),
        reviews=(rigs.Review(id="0.1", retired=True, reason=HOSTILE, figures=None),),
    )
    rig = rigs.Rig(terms={"environment": HOSTILE}, rounds=(round,))
    (folder / "rig.json").write_text(rig.model_dump_json())
    same = {"round": 0, "mean_steps": 2, "episodes": 8, "left_out": 0, "flat_groups": 0}
    curve = tuple(Point(step=n, reward=n / 10, seconds=1, **same) for n in range(1, 8))
    first = Evaluation(stage="before", step=0, run="odd", reward=interval, steps=None, errors=0)
    Training(environment="t", model=HOSTILE, terms={}, curve=curve, evaluations=(first,)).write(
        folder
    )
