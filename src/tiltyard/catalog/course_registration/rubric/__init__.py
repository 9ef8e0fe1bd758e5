"""The requirements, by topic. Importing a topic adds its checks to the one rubric."""

from tiltyard.catalog.course_registration.rubric import courses, note, paperwork, plan, week
from tiltyard.catalog.course_registration.rubric.marking import rubric

__all__ = ["courses", "note", "paperwork", "plan", "rubric", "week"]
