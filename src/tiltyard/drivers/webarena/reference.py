"""Hands in the published answer. That solves the tasks which are graded by their answer alone."""

import json
from collections.abc import Callable
from typing import Any

import tiltyard
from tiltyard.drivers.webarena.config import Assignment


class Reference:
    def __init__(self, task: Callable[[], Assignment]) -> None:
        self._task = task

    async def act(self, observation: tiltyard.Observation) -> tiltyard.Action:
        return tiltyard.Action(name="submit", arguments={"note": published_answer(self._task())})


def published_answer(task: Assignment) -> str:
    [expected] = [
        each["expected"]
        for each in task.published["eval"]
        if each["evaluator"] == "AgentResponseEvaluator"
    ]
    items = expected.get("retrieved_data")
    return task.render(json.dumps({**expected, "retrieved_data": items and [*map(_one, items)]}))


def _one(item: Any) -> Any:
    """A list in an item's place holds alternatives."""
    return item[0] if isinstance(item, list) and item else item
