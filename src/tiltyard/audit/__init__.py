"""The safeguards on a reward, checked on any environment."""
