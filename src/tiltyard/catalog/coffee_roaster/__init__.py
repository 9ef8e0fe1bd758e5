"""Buy and roast coffee for four weeks, and leave a planner."""
