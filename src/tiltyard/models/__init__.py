"""One small chat protocol, with its providers, retries and usage."""
