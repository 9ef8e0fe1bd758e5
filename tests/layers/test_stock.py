import itertools
import json

import pytest

import tiltyard
from tests.layers.playing import (
    CHECK,
    SUBMIT,
    begun,
    by_reference,
    traced,
    write,
)
from tests.processes import GUESS, WORDCOUNT
from tests.runs.playing import RIGHT, Script, bash, guess
from tiltyard import Action, UsageError
from tiltyard.layers import (
    Distractor,
    DropField,
    Flaky,
    Forget,
    Garble,
    Hint,
    LimitSteps,
    Link,
    RequireBefore,
    RestrictTools,
    Rumour,
    Setup,
    Truncate,
)

SOLVABLE = [
    RequireBefore(first="check", again_after="write"),
    Flaky(chance=0.6),
    Flaky(tool="write", chance=0.6, silent=True),
    Garble(tool="write", chance=1),
    Truncate(characters=10),
    Distractor(text="Buy gold."),
    Rumour(chance=1),
    Hint(text="Multiply."),
    Setup(actions=[write("1 + 1")]),
    Link(environment="toy24", interrupt_after=2),
    Link(environment="toy24", seed_offset=2),
]


async def test_any_two_layers_stack_in_either_order_and_leave_the_task_solvable():
    for seed, pair in enumerate(itertools.permutations(SOLVABLE, 2)):
        if isinstance(pair[1], Setup):  # whose one action an inner layer may use up or refuse
            pair = pair[::-1]
        assert (await by_reference("toy24", *pair, seed=seed)).reward == 1, list(map(str, pair))


async def test_an_action_is_refused_until_another_has_been_taken_since_the_last_change():
    async with begun("toy24", RequireBefore(first="check", again_after="write")) as (env, _):
        refused = await env.step(SUBMIT)
        assert (refused.text, refused.is_error) == ("Error: use check before submit.", True)
        assert refused.offers("check")
        await env.step(CHECK)
        await env.step(write("1"))
        assert (await env.step(SUBMIT)).is_error
        await env.step(CHECK)
        assert (await env.step(SUBMIT)).ending == "submitted"


async def test_submit_passes_through_the_layers_where_it_is_not_offered():
    env = tiltyard.make(GUESS, layers=[RequireBefore(first="guess")])
    episode = await tiltyard.rollout(env, Script(SUBMIT, guess(1)))
    assert [step.observation.is_error for step in episode.trajectory] == [False, True, False, False]
    assert episode.ending == "submitted"


@pytest.mark.parametrize("layer", [RestrictTools(deny="check"), RestrictTools(allow=["wr*"])])
async def test_a_restricted_tool_is_neither_offered_nor_run(layer):
    async with begun("toy24", layer) as (env, first):
        assert [tool.name for tool in first.tools] == ["write", "submit"]
        refused = await env.step(CHECK)
        assert refused.text == "Error: check is not on offer."
        assert refused.tools == first.tools


async def test_a_misspelt_tool_is_named_with_the_nearest():
    with pytest.raises(UsageError, match=r"'chekc'.*Did you mean 'check'"):
        await tiltyard.make("toy24", layers=[Flaky(tool="chekc")]).reset(0)


async def test_a_flaky_tool_fails_by_the_seed_and_never_three_times_in_a_row():
    async def failures(seed, chance):
        async with begun("toy24", Flaky(chance=chance), seed=seed) as (env, _):
            return [(await env.step(CHECK)).is_error for _ in range(300)]

    assert await failures(0, 0.2) == await failures(0, 0.2) != await failures(1, 0.2)
    assert 40 < sum(await failures(0, 0.2)) < 80
    assert await failures(0, 1) == [True, True, False] * 100


async def test_a_silent_failure_shows_only_in_a_check():
    async with begun("toy24", Flaky(tool="write", chance=1, silent=True)) as (env, _):
        assert not (await env.step(write("1 + 1"))).is_error
        assert "the slate is empty" in (await env.step(CHECK)).text


async def test_garbled_work_reads_as_whole_until_it_is_tested():
    async with begun("toy24", Garble(tool="write", chance=1)) as (env, _):
        assert (await env.step(write("7 + 8 + 99"))).text == "The slate says: 7 + 8 + 99"
        assert "it uses 7, 8, and" in (await env.step(CHECK)).text
        await env.step(write("7 + 8 + 99"))
        assert "it uses 7, 8, 99" in (await env.step(CHECK)).text


async def test_a_cut_result_can_be_read_to_its_end_and_the_trajectory_keeps_the_whole():
    more = Action(name="read_more")
    env = tiltyard.make("toy24", layers=[Truncate(characters=10, tool="write")])
    episode = await tiltyard.rollout(env, Script(write("1 + 2 + 3"), more, more, more))
    shown = [step.observation.text.partition("\n")[0] for step in episode.trajectory[1:5]]
    assert shown == ["The slate ", "says: 1 + ", "2 + 3", "Error: nothing was cut."]
    assert episode.trajectory[1].trace[0].observation.text == "The slate says: 1 + 2 + 3"


async def test_a_field_is_dropped_from_json_and_from_lines():
    async with begun(WORDCOUNT, DropField(field="due")) as (env, _):
        nested = await env.step(bash("""echo '[{"id": 1, "terms": {"due": 3, "net": 2}}]'"""))
        assert json.loads(nested.text) == [{"id": 1, "terms": {"net": 2}}]
        lines = await env.step(bash(r"printf 'id: 1\n due: May\noverdue: no'"))
        assert lines.text == "id: 1\noverdue: no"


async def test_a_hint_comes_when_it_is_due_and_a_distractor_every_time():
    layers = Hint(text="Early."), Hint(text="Late.", after_steps=2), Distractor(text="Noise.")
    async with begun("toy24", *layers) as (env, first):
        seen = [first, *[await env.step(CHECK) for _ in range(3)]]
    added = [[part.text for part in observation.parts[1:]] for observation in seen]
    assert added == [["Hint: Early.", "Noise."], ["Noise."], ["Hint: Late.", "Noise."], ["Noise."]]


async def test_a_rumour_has_other_figures_and_says_that_it_is_one():
    async with begun("toy24", Rumour(chance=1)) as (_, first):
        request, rumour = (part.text for part in first.parts)
    assert "Make 24" in request
    assert "Make 24" not in rumour
    assert rumour.endswith("(I have that from somebody in the corridor.)")


async def test_an_episode_out_of_a_layers_steps_is_graded_with_its_processes_dead():
    late = bash(f"(sleep 2; {RIGHT}) & sleep 0.1; jobs")
    env = tiltyard.make(WORDCOUNT, layers=[LimitSteps(steps=1)])
    episode = await tiltyard.rollout(env, Script(late, bash(RIGHT)))
    assert "Steps left for this task: 1" in episode.trajectory[0].observation.text
    assert "Running" in episode.trajectory[1].observation.text
    assert (episode.steps, episode.ending, episode.reward) == (1, "out_of_budget", 0)
    assert env.cut_short


async def test_forgetting_is_announced_and_repeats_the_request():
    async with begun(WORDCOUNT, Forget(every=2)) as (env, first):
        warned, new = await env.step(bash("true")), await env.step(bash("echo last"))
    assert "you will forget" in warned.text
    assert (warned.new_shift, new.new_shift) == (False, True)
    assert new.text.startswith(first.text)
    assert new.text.endswith("last")
    with pytest.raises(UsageError, match="needs an environment with write_file"):
        await tiltyard.make("toy24", layers=[Forget(every=2)]).reset(0)


async def test_the_reference_does_what_a_layer_asks():
    episode = await by_reference(WORDCOUNT, RequireBefore(first="run_tests"))
    names = [step.move.action.name for step in episode.trajectory[1:]]
    assert names == ["write_file", "submit", "run_tests", "submit"]
    assert [trace.action.name for trace in traced(episode, "blocked")] == ["submit"]
    assert episode.reward == 1


async def test_the_only_tool_can_be_taken_away():
    async with begun(GUESS, RestrictTools(deny="guess")) as (_, first):
        assert first.tools == ()
