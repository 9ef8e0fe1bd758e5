"""Scripted attempts, which see only the desk."""
