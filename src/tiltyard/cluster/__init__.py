"""Plays episodes on a Ray cluster. Start with `runs/executors.py`, and then `pool.py`."""
