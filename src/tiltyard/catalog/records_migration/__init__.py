"""Move a hire shop's records to a new system."""
