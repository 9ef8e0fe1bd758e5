import textwrap

import pytest

import tiltyard
from tiltyard import Action
from tiltyard.cases.environment import cases_factory
from tiltyard.core.errors import UsageError
from tiltyard.projects.source import Source

CASES = "id,input,expected\na,Two and two?,SECRET-4\nb,Three and three?,SECRET-6\n"
EXACT = "def verify(answer, case): return answer == case['Expected']"
TOOLS = '''
    import tiltyard

    def add(amount: int, state, case) -> str:
        """Add to the total."""
        if amount < 0:
            raise tiltyard.ToolError("only upwards")
        state["total"] = state.get("total", 0) + amount
        return f"{case['id']}: {state['total']}"

    TOOLS = [add]

    async def verify(state, calls):
        return state.get("total") == 5, str([call.arguments["amount"] for call in calls])
'''


@pytest.fixture
def factory(write):
    def load(code, cases=CASES):
        files = {"verify.py": "DATA = 'cases.csv'\n" + textwrap.dedent(code), "cases.csv": cases}
        module, _ = Source(write("team", files) / "verify.py").execute()
        return cases_factory(module, None)

    return load


class Plays:
    def __init__(self, *actions):
        self.actions = iter(actions)

    async def act(self, observation):
        return next(self.actions)


def answer(text):
    return Action(name="submit", arguments={"note": text})


def add(amount, **more):
    return Action(name="add", arguments={"amount": amount, **more})


async def test_an_answer_is_verified_against_its_own_case(factory):
    make = factory(EXACT)
    assert (make().spec.tasks, make().task_id(1), make().task_id(2)) == (2, "b", None)
    tasks = (0, 1, tiltyard.Task(id="b"), 2)
    episodes = [await tiltyard.rollout(make(), Plays(answer(" SECRET-6\n")), t) for t in tasks]
    assert [episode.reward for episode in episodes] == [0, 1, 1, None]
    assert "from 0 to 1" in episodes[3].error.message


async def test_hidden_columns_reach_neither_the_agent_nor_a_snapshot(factory):
    environment = factory(TOOLS)()
    seen = [await environment.reset(0)]
    for action in (add(1), add(1, case={}), Action(name="verify"), answer("no")):
        seen += [await environment.step(action), await environment.snapshot()]
    assert list(seen[0].tools[0].parameters["properties"]) == ["amount"]
    assert seen[1].text == "a: 1" and seen[3].is_error and seen[5].is_error
    assert "SECRET" not in "".join(item.model_dump_json() for item in seen)


@pytest.mark.parametrize(
    ("verdict", "reward"),
    [
        ("0.25", 0.25),
        ("(False, 'too long')", 0),
        ("__import__('numpy').bool_(True)", 1),
        ("None", None),
        ("'yes'", None),
        ("7", None),
        ("float('nan')", None),
        ("(1, 1)", None),
        ("case['missing']", None),
        ("__import__('sys').exit(0)", None),
    ],
)
async def test_a_verdict_is_a_score_or_the_episode_is_in_error(verdict, reward, factory):
    make = factory(f"def verify(case, answer): return {verdict}")
    episode = await tiltyard.rollout(make(), Plays(answer("4")))
    assert (episode.reward, episode.error is None) == (reward, reward is not None)


async def test_a_verifier_that_hangs_is_an_error(factory):
    make = factory("import time\nVERIFY_SECONDS = 0.05\ndef verify(answer): time.sleep(2)")
    assert "took over" in (await tiltyard.rollout(make(), Plays(answer("4")))).error.message


@pytest.mark.parametrize("takes", ["answer", "calls", "state"])
async def test_an_empty_attempt_earns_nothing_from_a_verifier_that_passes_all(takes, factory):
    make = factory(f"def verify({takes}): return True")
    assert (await tiltyard.rollout(make(), Plays(answer(" ")))).reward == 0
    assert (await tiltyard.rollout(make(), Plays(answer("x")))).reward == 1


async def test_a_snapshot_keeps_state_and_calls_and_follows_a_case_that_moved(factory):
    first = factory(TOOLS)()
    await first.reset(1)
    for action in (add(2), add(-1)):
        await first.step(action)
    snapshot = tiltyard.Snapshot.model_validate_json((await first.snapshot()).model_dump_json())
    await first.step(add(100))
    second = factory(TOOLS, CASES.replace("a,Two and two?,SECRET-4\n", ""))()
    assert (await second.restore(snapshot)).text == "Three and three?"
    assert (await second.step(add(3))).text == "b: 5"
    grade = await second.grade()
    assert (grade.reward, grade.requirements[0].evidence) == (1, "[2, -1, 3]")
    with pytest.raises(UsageError, match="was edited"):
        await factory(TOOLS, CASES.replace("-6", "-7"))().restore(snapshot)


async def test_a_snapshot_of_the_first_format_still_opens(factory):
    state = {"format": 1, "case": "a", "digest": "b55d7c03e991", "answer": "SECRET-4"}
    environment = factory(EXACT)()
    await environment.restore(tiltyard.Snapshot(state=state))
    assert (await environment.grade()).reward == 1
    with pytest.raises(UsageError, match="newer"):
        await environment.restore(tiltyard.Snapshot(state={**state, "format": 2}))


async def test_a_verifier_cannot_change_a_case_for_later_episodes(factory):
    make = factory("def verify(case, answer): return case.pop('expected') == answer")
    for _ in range(2):
        assert (await tiltyard.rollout(make(), Plays(answer("SECRET-4")))).reward == 1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def verify(row, output): ...", "verify takes 'row'"),
        ("def verify(case): ...", "nothing that the agent did"),
        (f"DATA = None\n{EXACT}", "Give --data"),
        (f"DATA = 'other.csv'\n{EXACT}", "no cases file"),
        (f"PROMPT = 'Hello'\n{EXACT}", "shows no column"),
        (f"TOOLS = ['add']\n{EXACT}", "TOOLS"),
        (f"def add(x: int): ...\nTOOLS = [add]\n{EXACT}", "add needs a docstring"),
    ],
)
def test_a_faulty_file_is_refused_before_any_episode(code, message, factory):
    with pytest.raises(UsageError, match=message):
        factory(code)
