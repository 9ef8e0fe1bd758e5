"""The requirements, by topic. Importing a topic adds its checks to the one rubric."""

from tiltyard.catalog.loan_broker_app.rubric import handover, privacy, quotes
from tiltyard.catalog.loan_broker_app.rubric.running import rubric

__all__ = ["handover", "privacy", "quotes", "rubric"]
