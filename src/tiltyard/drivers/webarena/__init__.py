"""WebArena-Verified: tasks on self-hosted sites, graded by their answer and their requests."""
