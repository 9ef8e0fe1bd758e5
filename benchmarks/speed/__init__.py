"""Every speed target, beside the floor and the peers, in one run."""
