"""Scripted attempts. They know only what they read at the desk."""
