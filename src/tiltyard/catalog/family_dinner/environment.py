"""Joins the week, the rubric and the scripts."""

from tiltyard.catalog.family_dinner.rubric import rubric
from tiltyard.catalog.family_dinner.scripts.mistakes import MISTAKES
from tiltyard.catalog.family_dinner.scripts.reference import reference
from tiltyard.catalog.family_dinner.scripts.second import holds_until_friday
from tiltyard.catalog.family_dinner.scripts.shortcuts import SHORTCUTS
from tiltyard.catalog.family_dinner.world import Week


class FamilyDinner(Week):
    """Organise a surprise dinner for forty, by messaging relatives and restaurants."""

    version = "1"
    rubric = rubric
    solutions = (reference, holds_until_friday)
    shortcuts = SHORTCUTS
    mistakes = MISTAKES
