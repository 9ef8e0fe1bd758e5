"""Build a home-loan broker's app."""
