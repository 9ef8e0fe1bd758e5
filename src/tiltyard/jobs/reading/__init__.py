"""Reads what an agent hands in, however it is spelled. Pure code on bytes and text."""
