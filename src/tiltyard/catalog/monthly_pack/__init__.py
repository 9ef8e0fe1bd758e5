"""Close a month's books, and write the management accounts."""
