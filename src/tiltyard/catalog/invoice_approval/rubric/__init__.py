"""The requirements, by topic. Importing a topic declares its checks."""

from tiltyard.catalog.invoice_approval.rubric import accounts, note, notice
from tiltyard.catalog.invoice_approval.rubric.review import rubric

__all__ = ["accounts", "note", "notice", "rubric"]
