"""Holds a run against a baseline."""
