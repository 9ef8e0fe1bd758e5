"""Training on the static environment against training on the rigged curriculum."""
