"""The environments that ship with Tiltyard, one folder each."""
