"""Writes an environment as Harbor tasks. `world/` is what then runs in their containers."""
