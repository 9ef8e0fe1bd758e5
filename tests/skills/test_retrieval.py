import asyncio
from pathlib import Path

import pytest

import tiltyard
from tests.models.stand_in import stand_in
from tests.models.wire import KEY, Call, Response, Say
from tiltyard import Action, Observation, Text, ToolSpec
from tiltyard.agents.choice import ChosenAgent
from tiltyard.agents.command import CommandAgent
from tiltyard.agents.model import ModelAgent
from tiltyard.core.agent import Resumable
from tiltyard.core.canary import CANARY
from tiltyard.models.faults import ModelError
from tiltyard.runs.episode import Budget
from tiltyard.skills.file import Retrieval, read_skills, write_skills
from tiltyard.skills.library import Library
from tiltyard.skills.retrieval import HEADING, seeds_learnt, with_skills

SAMPLE = Path(__file__).parent / "samples/skills-1.yaml"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "skills.yaml").write_text("lessons: [{when: Always, advice: Look twice.}]")
    return tmp_path / "skills.yaml"


class Listener:
    def __init__(self):
        self.heard = []

    async def act(self, observation):
        self.heard.append(observation.text)
        return Action(name="wait")


def taught(agent, file):
    return with_skills(ChosenAgent(lambda _: agent, {}), file).make(None)


def seen(text, **fields):
    return Observation(parts=(Text(text=text),), **fields)


def library(**retrieval):
    return Library(read_skills(SAMPLE).model_copy(update={"retrieval": Retrieval(**retrieval)}))


def test_the_first_format_is_read_and_written_whole(tmp_path):
    skills = read_skills(SAMPLE)
    assert skills.lessons[1].seeds == (1, 2, 4)
    write_skills(skills, tmp_path / "again.yaml")
    assert (tmp_path / "again.yaml").read_text() == SAMPLE.read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 2\nshelves: []", "Upgrade"),
        ("", "is no skills file"),
        ("lessons: [{when: Now, advise: Go.}]", "Did you mean 'advice'"),
        ("lessons: [{when: Now, advice: ' '}]", "lessons.0.advice"),
        (f"lessons: [{{when: Now, advice: {CANARY}}}]", "lesson 1 holds a canary"),
        ("lessons: []\nretrieval: {embedder: 'manual:x'}", "compatible server"),
    ],
)
def test_a_wrong_file_is_refused(file, text, message):
    file.write_text(text)
    with pytest.raises(tiltyard.UsageError, match=message):
        read_skills(file)


def test_the_settings_change_with_what_the_agent_is_told(file):
    def settings():
        return with_skills(ChosenAgent(None, {"temperature": 0}), file).settings

    before = settings()
    file.write_text(file.read_text() + "\n# A comment.")
    assert settings() == before
    file.write_text(file.read_text().replace("twice", "once"))
    assert settings()["skills"] != before["skills"]
    assert settings()["temperature"] == 0


async def test_each_shift_begins_with_its_own_nearest_lesson():
    agent = taught(listener := Listener(), SAMPLE)
    chatter = "The weather stays fine, and the car park is being painted on Friday. " * 30
    await agent.act(await tiltyard.make("toy24").reset(0))
    await agent.act(seen("Done."))
    await agent.act(seen(f"Pay the vendor's bill to their new account. {chatter}", new_shift=True))
    first, between, second = listener.heard
    assert first.startswith("Make 24") and first.endswith("try again if it is wrong.")
    assert between == "Done."
    assert second.endswith("schedule the payment.")
    assert first.count("\n- ") == second.count("\n- ") == 1


async def test_a_floor_leaves_out_what_is_far():
    near = await library(least_similarity=0.3).relevant("Give the ward's patients their medicines.")
    assert [lesson.advice for lesson in near] == ["Hold the dose and ask the pharmacist."]


async def test_a_command_gets_the_lessons_on_its_input(file):
    bash = ToolSpec(name="bash", description="Run.", parameters={})
    move = await taught(CommandAgent("cat"), file).act(seen("Work.", tools=(bash,)))
    assert "- Always: Look twice." in move.action.arguments["command"]


async def test_a_resumed_model_is_told_once(file):
    environment = tiltyard.make("toy24")
    async with stand_in("openai", [Say(calls=[Call("check")])] * 2) as served:
        first, second = (taught(ModelAgent(served.model, served.config), file) for _ in "12")
        move = await first.act(await environment.reset(0))
        second.load(first.save())
        await second.act(await environment.step(move.action))
    sent = str(served.requests[-1].body)
    assert sent.count(HEADING) == 1 and "the slate is empty" in sent
    assert isinstance(second, Resumable)
    assert not isinstance(taught(Listener(), file), Resumable)


async def test_time_that_runs_out_in_the_agents_outage_is_still_an_error(file):
    class Stalled:
        outage = "HTTP 503"

        async def act(self, observation):
            await asyncio.sleep(60)

    agent, budget = taught(Stalled(), file), Budget(seconds=0.05)
    episode = await tiltyard.rollout(tiltyard.make("toy24"), agent, 0, budget)
    assert episode.reward is None and "HTTP 503" in episode.error.message


def vectors(*rows):
    data = [{"index": index, "embedding": row} for index, row in enumerate(rows)]
    return Response(200, {"data": data[::-1]})


async def test_an_endpoint_can_embed():
    replies = iter([vectors([9, 9], [0, 1], [1, 0]), vectors([2, 0]), vectors([0, 3])])
    async with stand_in("openai") as served:
        served._next = lambda *_: next(replies)
        found = library(top=1, embedder=served.config)
        nearest = [(await found.relevant(text))[0].advice.split()[0] for text in ("a", "b")]
    assert nearest == ["Hold", "Call"]
    assert served.requests[0].path == "/v1/embeddings"


@pytest.mark.parametrize("reply", [vectors([1, 0]), Response(200, "[]"), Response(401, KEY)])
async def test_an_endpoints_fault_is_ours(reply):
    async with stand_in("openai") as served:
        served._next = lambda *_: reply
        with pytest.raises(ModelError, match="gave no embeddings") as raised:
            await library(top=1, embedder=served.config).relevant("a")
    assert KEY not in str(raised.value)


def test_the_seeds_that_the_writer_read_are_known(file):
    file.write_text(f"environment: toy24\nseeds: 0-9\n{file.read_text()}")
    assert seeds_learnt(file, "toy24", range(8, 20)) == [8, 9]
    assert seeds_learnt(file, "other", range(8, 20)) == []
