"""Finds an agent's weaknesses, and builds and confirms layers that train them."""
