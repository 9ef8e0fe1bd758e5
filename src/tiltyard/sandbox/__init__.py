"""Where untrusted code runs: one protocol, with bubblewrap and Docker or Podman behind it."""
