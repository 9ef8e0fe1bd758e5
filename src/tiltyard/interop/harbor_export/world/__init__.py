"""What runs in an exported task's sidecar and verifier."""
