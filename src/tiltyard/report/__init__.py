"""The HTML report and the viewer."""
