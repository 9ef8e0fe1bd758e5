"""A ferry company's fare service is failing, and the agent is on call."""
