"""The `tiltyard` command: one thin module per subcommand."""
