"""The one way from a `cmd:` agent's sandbox to its model."""
