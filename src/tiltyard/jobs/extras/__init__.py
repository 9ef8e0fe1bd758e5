"""Pieces that several jobs need."""
