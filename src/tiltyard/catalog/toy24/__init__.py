"""Make 24 from four numbers."""
