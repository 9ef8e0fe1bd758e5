"""What an agent's sandbox is given for reading an office's files."""
