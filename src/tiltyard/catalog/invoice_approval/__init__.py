"""Approve, correct or dispute a contractor's invoice."""
