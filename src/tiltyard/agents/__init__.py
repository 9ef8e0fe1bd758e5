"""What acts in an environment: a model, a command, the reference, or nothing."""
