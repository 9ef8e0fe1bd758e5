"""GRPO through TRL, and an agent loop for verl."""
