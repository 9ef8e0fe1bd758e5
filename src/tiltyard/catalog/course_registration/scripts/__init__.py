"""Scripted attempts, which see only a desk."""
