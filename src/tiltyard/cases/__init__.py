"""A team's own cases and verifier as an environment."""
