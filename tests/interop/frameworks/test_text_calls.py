"""Tool calls read from a model's text."""

import pytest

from tiltyard.interop.text_calls import read_reply

GO = '{"name": "go", "arguments": {"to": "x"}}'


@pytest.mark.parametrize(
    ("text", "count", "said"),
    [
        (f"Sure. <tool_call>{GO}</tool_call>", 1, "Sure."),
        (f"<tool_call>\n{GO}\n</tool_call>\n<tool_call>{GO}", 2, ""),
        (f"<tool_call>\n```json\n{GO}\n```\n</tool_call>", 1, ""),
        ('<tool_call>{"name": "go", "arguments": "{\\"to\\": \\"x\\"}"}</tool_call>', 1, ""),
        ('<tool_call>{"name": "go", "parameters": {"to": "x"}}</tool_call>', 1, ""),
        (GO, 1, ""),
        (f"```json\n{GO}\n```", 1, ""),
        (f"<think>Or <tool_call>{GO}</tool_call>?</think>No.", 0, "No."),
        (f"<think>Or <tool_call>{GO}</tool_call>", 0, ""),
        (f"Or <tool_call>{GO}</tool_call>?</think>Yes.<tool_call>{GO}</tool_call>", 1, "Yes."),
        (f"I use <tool_call> tags.</think><tool_call>{GO}</tool_call>", 1, ""),
        ('{"name": "Ada"}', 0, '{"name": "Ada"}'),
    ],
)
def test_calls_are_found_outside_the_thinking(text, count, said):
    reply, fault = read_reply(text)
    assert [(call.name, call.arguments) for call in reply.calls] == [("go", {"to": "x"})] * count
    assert (reply.text, fault) == (said, "")


def test_an_argument_may_hold_the_tags_and_raw_line_breaks():
    text = "a</tool_call>\n<think></think><tool_call>"
    reply, _ = read_reply(
        f'<tool_call>{{"name": "go", "arguments": {{"to": "{text}"}}}}</tool_call>'
    )
    assert [call.arguments for call in reply.calls] == [{"to": text}]


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ('{"name": "go", ', "not valid JSON"),
        ("[1]", 'no "name"'),
        ('{"name": "go", "to": "x"}', "'to' belongs inside"),
        pytest.param("[" * 100_000, "too deeply", id="deep"),
    ],
)
def test_no_call_is_read_after_an_unreadable_one(body, why):
    reply, fault = read_reply(
        f"<tool_call>{GO}</tool_call><tool_call>{body}</tool_call><tool_call>{GO}"
    )
    assert len(reply.calls) == 1 and why in fault


@pytest.mark.parametrize("value", ["NaN", '"\\ud800"', "[" * 150 + "]" * 150], ids=len)
def test_arguments_that_cannot_be_stored_are_passed_on_as_text(value):
    reply, _ = read_reply(
        f'<tool_call>{{"name": "go", "arguments": {{"to": {value}}}}}</tool_call>'
    )
    assert isinstance(reply.calls[0].arguments, str) and reply.model_dump_json()
