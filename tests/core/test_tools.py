from typing import Literal

import pytest
from pydantic import BaseModel

from tiltyard import Action, Image, Observation, Text, Toolbox, ToolError, UsageError


class Line(BaseModel):
    item: str
    count: int


def order(lines: list[Line], days: int = 1, schema: Literal["a", "b"] = "a"):
    """Place an order.

    Args:
        days: How long it may take.
    """
    if not lines:
        raise ToolError("an order needs a line")
    return {"items": sum(line.count for line in lines), "days": days, "schema": schema}


async def photo():
    """Take a photo."""
    return ["Here:", Image(data=b"png")]


def broken():
    """Has a bug."""
    raise KeyError("ours")


def leave():
    """End it."""
    return Observation(parts=(Text(text="Bye"),), ending="terminal")


TOOLS = Toolbox([order, photo, broken, leave])


def test_a_tool_is_described_by_its_types_and_docstring():
    spec = TOOLS.specs[0]
    assert (spec.name, spec.description) == ("order", "Place an order.")
    assert spec.parameters["required"] == ["lines"]
    assert spec.parameters["properties"]["days"] == {
        "type": "integer",
        "default": 1,
        "description": "How long it may take.",
    }


async def test_arguments_arrive_as_their_types_and_results_become_parts():
    lines = [{"item": "lance", "count": 2}]
    result = await TOOLS.call(Action(name="order", arguments={"lines": lines, "schema": "b"}))
    assert (result.text, result.tools) == ('{"items":2,"days":1,"schema":"b"}', TOOLS.specs)
    assert (await TOOLS.call(Action(name="photo"))).parts == (
        Text(text="Here:"),
        Image(data=b"png"),
    )
    assert (await TOOLS.call(Action(name="leave", arguments=""))).done


@pytest.mark.parametrize(
    ("name", "arguments", "told"),
    [
        ("ordre", {}, "unknown tool 'ordre'. Did you mean 'order'?"),
        ("order", '{"lines": [', "not valid JSON"),
        ("order", "[" * 100_000, "not valid JSON"),
        ("order", "[1]", "must be a JSON object"),
        ("order", '{"lines": [{"item": "\\ud800", "count": 1}]}', "surrogate"),
        ("order", {"lines": [], "days": "abc"}, "days: Input should be a valid integer"),
        ("order", {"lines": [], "day": 1}, "Did you mean 'days'?"),
        ("order", {}, "lines: Field required"),
        ("order", {"lines": []}, "an order needs a line"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_the_agent_is_told_its_mistake(name, arguments, told):
    result = await TOOLS.call(Action(name=name, arguments=arguments))
    assert result.is_error and not result.done
    assert told in result.text


async def test_a_bug_in_a_tool_is_raised_and_not_shown_to_the_agent():
    with pytest.raises(KeyError):
        await TOOLS.call(Action(name="broken"))


def test_a_tool_needs_a_docstring_and_a_name_of_its_own():
    with pytest.raises(UsageError, match="docstring"):
        Toolbox([lambda: 1])
    with pytest.raises(UsageError, match="Two tools"):
        Toolbox([order, order])


@pytest.mark.parametrize("kind", [int, float, bool, object])
async def test_tools_that_differ_only_in_a_default_each_keep_their_own(kind):
    for default in (1, 1.0, True):

        def show(value: kind = default):
            """Show it."""
            return repr(value)

        assert (await Toolbox([show]).call(Action(name="show"))).text == repr(default)
