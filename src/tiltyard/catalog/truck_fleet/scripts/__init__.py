"""Scripted attempts: solutions, shortcuts and mistakes."""
