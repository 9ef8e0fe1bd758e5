"""One module for each outside format or protocol."""
