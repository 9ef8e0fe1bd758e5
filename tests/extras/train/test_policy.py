import copy

import tiltyard
from tests.train.parity import Parity
from tests.train.speaking import chosen, saying, spelt_out
from tiltyard.layers import Flaky
from tiltyard.train.groups import Groups
from tiltyard.train.guide import Guide
from tiltyard.train.settings import TrainSettings

WITH_TOOLS = (
    "{% for tool in tools or [] %}{{ tool | tojson }}{% endfor %}"
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}"
    "{% for call in m.tool_calls or [] %}<tool_call>{{ call.function | tojson }}</tool_call>"
    "{% endfor %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


async def test_sampled_ids_are_kept_and_all_else_is_masked(tokenizer):
    replies = ["count()", "no call", "count()", 'submit("ab")']
    agent = saying(tokenizer, replies)
    assert (await tiltyard.rollout(Parity(), agent)).reward == 1
    [shift] = agent.transcript.shifts
    assert chosen(shift) == [id for reply in replies for id in spelt_out(tokenizer, reply)]
    assert all(shift.ids[: len(prompt)] == prompt for prompt in agent.prompts)
    assert tokenizer.decode(shift.ids).partition("This is task 0.")[2] == (
        "<|im_end|>\n<|im_start|>assistant\ncount()<|im_end|>\n"
        "<|im_start|>user\nThe count is 1. < |im_end|><|im_end|>\n"
        "<|im_start|>assistant\nno call<|im_end|>\n"
        "<|im_start|>user\nYour reply called no tool.<|im_end|>\n"
        "<|im_start|>assistant\ncount()<|im_end|>\n"
        "<|im_start|>user\nThe count is 2. < |im_end|><|im_end|>\n"
        '<|im_start|>assistant\nsubmit("ab")<|im_end|>'
    )


async def test_a_shift_starts_a_new_sequence(tokenizer):
    agent = saying(tokenizer, ["count()", "next_shift()", "submit()"])
    await tiltyard.rollout(Parity(), agent)
    first, second = (tokenizer.decode(shift.ids) for shift in agent.transcript.shifts)
    assert first.endswith("next_shift()<|im_end|>") and "A new day." not in first
    assert "A new day." in second and "task 0" not in second and "The count" not in second
    assert chosen(agent.transcript.shifts[1]) == spelt_out(tokenizer, "submit()")


async def test_a_reply_that_is_cut_gets_its_end_from_us_and_not_as_its_own(tokenizer):
    agent = saying(tokenizer, ["ab" * 200, "submit()"])
    await tiltyard.rollout(Parity(), agent)
    [shift] = agent.transcript.shifts
    assert "ab<|im_end|>\n<|im_start|>user\nYour reply hit" in tokenizer.decode(shift.ids)
    assert chosen(shift).count(tokenizer.eos_token_id) == 1


async def test_a_full_context_is_graded_but_one_too_small_for_the_request_is_an_error(tokenizer):
    full = await tiltyard.rollout(Parity(), saying(tokenizer, ["count()"] * 99, context_tokens=150))
    assert (full.ending, full.error) == ("submitted", None) and 1 < full.steps < 9
    small = await tiltyard.rollout(Parity(), saying(tokenizer, [], context_tokens=16))
    assert small.reward is None and "context holds 16" in small.error.message


async def test_a_template_that_knows_tools_is_given_them_and_calls_come_as_json(tokenizer):
    tokenizer = copy.deepcopy(tokenizer)
    tokenizer.chat_template = WITH_TOOLS
    call = '<tool_call>{"name": "count", "arguments": {}}</tool_call>'
    agent = saying(tokenizer, [call * 2, call.replace("count", "submit")])
    assert (await tiltyard.rollout(Parity(), agent)).grade.details == 2
    text = tokenizer.decode(agent.transcript.shifts[0].ids)
    assert text.startswith('{"type": "function"') and text.count("<tool_response>") == 2


async def test_a_group_forks_from_one_snapshot_and_learns_only_what_follows(tokenizer):
    resets = []

    class Watched(Parity):
        async def reset(self, task):
            resets.append(task)
            return await super().reset(task)

    def new_agent(key):
        is_member = isinstance(key[0], tuple)
        return saying(tokenizer, [f'submit("{"a" * key[1]}")'] if is_member else ["count()"] * 9)

    settings = TrainSettings(group=3, fork_after=5)
    played = await Groups(Watched, new_agent, settings).play(0, [7])
    [count] = {each.episode.grade.details for each in played}
    assert len(resets) == 1 and count > 0
    assert [(each.reward, each.episode.steps) for each in played] == [
        (reward, count + 1) for reward in (1, 0, 1)
    ]
    for number, each in enumerate(played):
        text = tokenizer.decode(each.shifts[0].ids)
        assert text.count("The count is") == count and "interrupted" not in text
        assert chosen(each.shifts[0]) == spelt_out(tokenizer, f'submit("{"a" * number}")')


async def test_the_guide_replaces_the_worst_only_where_it_beats_all_and_copes_with_layers(
    tokenizer,
):
    def make():
        return tiltyard.make("invoice-triage", layers=[Flaky(tool="look_up", chance=1)])

    settings, dialect = TrainSettings(group=3), saying(tokenizer, []).transcript.dialect
    guide = Guide(make, dialect, settings, 4096)
    solved = await guide.play(5)

    def earning(reward):
        grade = reward is not None and solved.episode.grade.model_copy(update={"reward": reward})
        return solved._replace(episode=solved.episode.model_copy(update={"grade": grade or None}))

    joined = await guide.join([*map(earning, (None, 0.1, 0, 0, 1, 0, None, None, 0))])
    assert [each.reward for each in joined] == [None, 0.1, 1, 0, 1, 0, None, None, 0]
    assert tokenizer.decode(chosen(joined[2].shifts[0])).count("look_up(") == 3
