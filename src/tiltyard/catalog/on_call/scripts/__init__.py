"""Scripted attempts. They see only the desk."""
