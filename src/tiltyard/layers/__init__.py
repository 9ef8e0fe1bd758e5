"""Layers that reshape a frozen environment. The names below are their public API."""

from tiltyard.layers.hooks import Blocked, Rules, State, Turn
from tiltyard.layers.link import Link
from tiltyard.layers.mix import Choice, Mix
from tiltyard.layers.setup import Setup
from tiltyard.layers.stock.actions import Flaky, Garble, LimitSteps, RequireBefore, RestrictTools
from tiltyard.layers.stock.additions import Distractor, Hint, Rumour
from tiltyard.layers.stock.job_layers import (
    AbsentPerson,
    ExtraAttachment,
    SlowPerson,
    TighterDeadline,
)
from tiltyard.layers.stock.withholding import DropField, Forget, Truncate
from tiltyard.layers.written import WrittenRule

__all__ = [
    "AbsentPerson",
    "Blocked",
    "Choice",
    "Distractor",
    "DropField",
    "ExtraAttachment",
    "Flaky",
    "Forget",
    "Garble",
    "Hint",
    "LimitSteps",
    "Link",
    "Mix",
    "RequireBefore",
    "RestrictTools",
    "Rules",
    "Rumour",
    "Setup",
    "SlowPerson",
    "State",
    "TighterDeadline",
    "Truncate",
    "Turn",
    "WrittenRule",
]
