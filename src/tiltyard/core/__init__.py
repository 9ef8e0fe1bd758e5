"""The protocol, its value types, tools, errors and the registry. No I/O."""
