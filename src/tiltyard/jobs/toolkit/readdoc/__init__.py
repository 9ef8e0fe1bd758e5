"""The `readdoc` command. It runs in the sandbox, on any Python from 3.9, without Tiltyard."""
