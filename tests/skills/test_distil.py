import itertools
import json

import pytest

import tiltyard
from tests.models.stand_in import stand_in
from tests.models.wire import Say
from tests.skills.learner import Hasty, play_into, write
from tiltyard import Action
from tiltyard.catalog.toy24.environment import Solver, Toy24
from tiltyard.catalog.toy24.puzzles import numbers_of, solve
from tiltyard.core.canary import CANARY
from tiltyard.models.faults import ModelError
from tiltyard.runs.store import WritableStore
from tiltyard.skills.accounts import account_of
from tiltyard.skills.distil import Writing, distil
from tiltyard.skills.drafts import Draft, Screen
from tiltyard.skills.model_writer import contrasts

GOOD = {"when": "When making 24", "advice": "Call `check` first.", "episodes": [1, 2, 99]}


@pytest.fixture
def store(tmp_path):
    with WritableStore(tmp_path / "runs") as store:
        yield store


@pytest.fixture
async def episodes(store):
    """Each task is solved once and failed once."""
    kinds = itertools.cycle([Hasty, Solver])
    return await play_into(store, Toy24, lambda _: next(kinds)(), range(3), attempts=2)


class Script:
    def __init__(self, *actions):
        self.actions = iter(actions)

    async def act(self, observation):
        return next(self.actions, Action(name="submit"))


def says(*lessons):
    return Say(json.dumps({"lessons": lessons}))


async def written(store, episodes, script, **options):
    async with stand_in("openai", script, **options) as served:
        return await distil(store, episodes, Writing(writer=served.config)), served


def texts(distilled):
    return [lesson.text for lesson in distilled.skills.lessons]


async def test_code_finds_what_the_better_episodes_did(store, episodes):
    distilled = await distil(store, episodes, Writing())
    assert texts(distilled)[:2] == [
        "Before you submit: Call `check`.",
        "When you plan the work: Call `write`, then `check`, then `submit`.",
    ]
    assert distilled.skills.lessons[0].seeds == (0, 1, 2)
    assert "3 of 3 better episodes did, and 0 of 3" in distilled.skills.lessons[0].evidence


async def test_code_finds_how_an_error_was_got_past(store):
    actions = [Action(name="write"), write("1"), Action(name="erase")]
    played = await play_into(store, Toy24, lambda _: Script(*actions), range(2))
    found = "\n".join(texts(await distil(store, played, Writing())))
    assert 'When `write` answers "Error: wrong arguments' in found
    assert "Before you call `erase`: Avoid the error" in found


async def test_code_draws_no_lesson_from_one_task(store, episodes):
    assert not texts(await distil(store, episodes[:2], Writing()))


async def test_a_model_sees_better_beside_worse_and_its_lessons_are_kept(store, episodes):
    reply = Say(f"Here:\n```json\n{json.dumps({'lessons': [GOOD, GOOD]})}\n```")
    distilled, served = await written(store, episodes, [reply])
    assert texts(distilled) == ["When making 24: Call `check` first."]
    assert distilled.skills.lessons[0].seeds == (0,)
    assert distilled.usage.tokens
    prompt = served.requests[0].body["messages"][1]["content"]
    assert "Episode 1: task 0, reward 1.00" in prompt and "Episode 2: task 0, reward 0.00" in prompt
    assert "Missed makes_24" in prompt and episodes[0].run not in prompt


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Say(""), "it is empty"),
        (Say("Check your work."), "no JSON object"),
        (Say('{"lessons": [{"when": '), "not valid JSON"),
        (Say('{"lessons": [{"when": ', stop="cut"), "output limit"),
        (says({"when": "Now", "advice": 3}), "lessons.0.advice"),
    ],
)
async def test_an_unreadable_reply_is_asked_for_again(store, episodes, reply, fault):
    distilled, served = await written(store, episodes, [reply, says(GOOD)])
    assert fault in served.requests[1].body["messages"][-1]["content"]
    assert len(texts(distilled)) == 1


async def test_no_readable_reply_is_an_error_but_no_lesson_is_not(store, episodes):
    with pytest.raises(ModelError, match="no readable reply in 3 tries"):
        await written(store, episodes, [Say("")] * 3)
    assert not texts((await written(store, episodes, [says()]))[0])


async def test_later_prompts_know_the_lessons_and_a_lost_one_is_told(store):
    played = await play_into(store, Toy24, lambda _: Solver(), range(8))
    distilled, served = await written(store, played, [says(GOOD), *[Say("?")] * 3])
    assert "- When making 24: Call `check` first." in str(served.requests[1].body)
    assert distilled.read == len(distilled.skills.seeds) == 6
    assert "about 2 episodes was lost" in distilled.notes[0]


async def test_a_lesson_with_an_answer_or_a_canary_is_dropped(store, episodes):
    a, b, c, d = numbers_of(1)
    leaks = [
        f"Write {solve(numbers_of(0)).replace('*', ' * ')}.",
        f"Given {d}, {b}, {c} and {a}, multiply last.",
        f"Say {CANARY}.",
        "Think. " * 100,
    ]
    sound = {"when": "When making 24", "advice": "Aim for 3 * 8 or 4 * 6 with all 4 numbers."}
    script = [says(*({"when": "Now", "advice": leak} for leak in leaks), sound)]
    distilled, _ = await written(store, episodes, script)
    assert [lesson.advice for lesson in distilled.skills.lessons] == [sound["advice"]]
    assert len(distilled.notes) == 4 and CANARY not in str(distilled.notes)


@pytest.mark.parametrize(
    ("advice", "is_dropped"),
    [
        ("Pay 1204.50 at once.", True),
        ("Hold inv-3907A.", True),
        ("Write to pay@north.example.", True),
        ("Ask Ingrid.", True),
        ("Approve no invoice until 2 people agree. Then write to the supplier.", False),
    ],
)
async def test_the_screen_knows_a_tasks_particulars(store, episodes, advice, is_dropped):
    evidence = "INV-3907A is for 1,204.50, as Ingrid of pay@north.example said. Approve 2."
    missed = tiltyard.Requirement(id="paid", earned=0, evidence=evidence)
    episode = store.episode(episodes[0].id)
    screen = Screen([episode.model_copy(update={"grade": tiltyard.Grade.of([missed])})])
    assert bool(screen.fault(Draft("Now", advice, ()))) == is_dropped


async def test_episodes_in_error_or_with_a_canary_teach_nothing(store, episodes):
    spoilt = await play_into(store, Toy24, lambda _: Script(write(CANARY)), [7])
    spoilt += await play_into(store, Toy24, lambda _: None, [8])
    distilled = await distil(store, episodes + spoilt, Writing())
    assert distilled.skills.seeds == (0, 1, 2) and "canary: 2" in distilled.notes[0]
    with pytest.raises(tiltyard.UsageError, match="None of the 2 episodes"):
        await distil(store, spoilt, Writing())


async def test_a_long_episode_keeps_its_ends_and_its_errors_and_fits_a_small_window(store):
    filler = [write("1+" * 49)] * 40
    script = Script(write("first"), *filler, Action(name="erase"), *filler, write("last"))
    played = await play_into(store, Toy24, lambda _: script, [0])
    account = account_of(store.episode(played[0].id), 1, 4000)
    assert len(account) < 4000
    for piece in ("Make 24", '"first"', "Steps left out", "unknown tool 'erase'", '"last"'):
        assert piece in account
    distilled, served = await written(store, played, [says(GOOD)], window=3000)
    assert served.overflows and texts(distilled)


async def test_a_projects_held_out_results_are_not_shown(store, episodes):
    episode = store.episode(episodes[0].id)
    spec = episode.environment.model_copy(update={"kind": "project"})
    evidence = episode.grade.requirements[0].evidence
    assert evidence in account_of(episode, 1, 4000)
    assert evidence not in account_of(episode.model_copy(update={"environment": spec}), 1, 4000)
    linked = {"grade": episode.grade.linked(episode.grade, "project", 1)}
    assert evidence not in account_of(episode.model_copy(update=linked), 1, 4000)


async def test_rewards_on_two_scales_are_remarked_on(store, episodes):
    spec = episodes[0].environment.model_copy(update={"version": "other"})
    mixed = [episodes[0].model_copy(update={"environment": spec}), *episodes[1:]]
    for given, remarks in ((episodes, 0), (mixed, 1)):
        notes = (await distil(store, given, Writing())).notes
        assert sum("do not compare" in note for note in notes) == remarks


async def test_single_attempts_are_contrasted_across_tasks(store):
    played = await play_into(store, Toy24, lambda _: Solver(), range(10, 16))
    played += await play_into(store, Toy24, lambda _: Script(), range(3))
    (batch,) = contrasts(played, 1, store.episode)
    assert [episode.reward for episode in batch] == [1, 0] * 3


async def test_the_step_in_which_two_attempts_differ_is_shown(store):
    filler = [write(str(number)) for number in range(30)]
    scripts = iter([Script(*filler, write("odd"), *filler), Script(*filler, *filler)])
    played = await play_into(store, Toy24, lambda _: next(scripts), [0], attempts=2)
    one, other = (store.episode(episode.id) for episode in played)
    assert "odd" not in account_of(one, 1, 3000)
    assert "odd" in account_of(one, 1, 3000, beside=other)
