"""Scripted attempts. They have a desk and nothing else."""
