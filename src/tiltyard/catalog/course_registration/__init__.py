"""Register a student for the final year of a degree."""
