"""Lessons distilled from trajectories, and retrieved into an agent's prompt."""
