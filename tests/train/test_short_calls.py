import pytest

from tiltyard import Action, ToolSpec
from tiltyard.train import short_calls

TOOLS = [ToolSpec(name="put", description="Put.", parameters={"properties": {"a": {}, "b": {}}})]


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ('put("x)", b=[1, {"c": null}])', {"a": "x)", "b": [1, {"c": None}]}),
        ('put(b="\\ud83d\\ude00\\n")', {"b": "😀\n"}),
        ('put("x)", b=2) and more)', {"a": "x)", "b": 2}),
        ("I will.\n```\nput(pay, true)", {"a": "pay", "b": True}),
        ("put(1, 2, 3)", {"a": 1, "b": 2, "argument 3": 3}),
        ("put(__import__('os'))", None),
        ("put(1e999)", None),
        ("put(" + "(" * 5000, None),
    ],
)
def test_a_short_call_is_read_and_never_run(text, arguments):
    if arguments is None:
        with pytest.raises(ValueError, match="could not be read"):
            short_calls.read_call(text, TOOLS)
        return
    action = short_calls.read_call(text, TOOLS)
    assert action == Action(name="put", arguments=arguments)
    if "argument 3" not in arguments:
        assert short_calls.read_call(short_calls.write_call(action, TOOLS), TOOLS) == action
