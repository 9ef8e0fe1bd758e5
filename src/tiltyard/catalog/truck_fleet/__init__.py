"""Four weeks of deliveries and maintenance for a builders' merchant."""
