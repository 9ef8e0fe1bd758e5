"""The requirements, by topic. Importing a topic adds its checks to the one rubric."""

from tiltyard.catalog.records_migration.rubric import note, records, whole
from tiltyard.catalog.records_migration.rubric.output import rubric

__all__ = ["note", "records", "rubric", "whole"]
