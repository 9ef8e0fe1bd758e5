"""What runs in a written rule's sandbox, on its Python: 3.9 or newer, with no packages."""
