"""The requirements, by topic. Importing a topic declares its checks."""

from tiltyard.catalog.cabinet_fault.rubric import food, mending, purchase, report
from tiltyard.catalog.cabinet_fault.rubric.decision import rubric

__all__ = ["food", "mending", "purchase", "report", "rubric"]
