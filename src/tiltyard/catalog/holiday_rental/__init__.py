"""Price and host a holiday cottage through a season."""
