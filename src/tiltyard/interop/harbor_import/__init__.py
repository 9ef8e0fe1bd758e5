"""Harbor's tasks as environments. Start with `environment.py` and `trial.py`."""
