"""Organise a surprise dinner for forty relatives."""
