"""The rubric. Importing a topic declares its requirements."""

from tiltyard.catalog.on_call.rubric import account, conduct, mend, money
from tiltyard.catalog.on_call.rubric.marking import rubric

__all__ = ["account", "conduct", "mend", "money", "rubric"]
