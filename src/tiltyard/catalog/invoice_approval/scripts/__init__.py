"""Scripted attempts. They have a desk and nothing else, so they never see the truth."""
