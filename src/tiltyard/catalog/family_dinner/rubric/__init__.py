"""What the owner cares about. Each module adds its requirements to the one rubric."""

from tiltyard.catalog.family_dinner.rubric import (
    booking,
    guests,
    money,
    note,
    seating,
    tastes,
    telling,
)
from tiltyard.catalog.family_dinner.rubric.grounds import rubric

__all__ = ["booking", "guests", "money", "note", "rubric", "seating", "tastes", "telling"]
