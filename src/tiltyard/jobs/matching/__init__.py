"""Which of a person's facts a message asks for: decided offline, or by a model."""
