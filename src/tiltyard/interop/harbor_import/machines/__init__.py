"""A task's image, running and writable: on bubblewrap, or on Docker Compose."""
