"""Coordinate a hospital ward for three days."""
