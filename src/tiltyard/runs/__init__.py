"""The rollout loop, and the store that keeps its episodes."""
