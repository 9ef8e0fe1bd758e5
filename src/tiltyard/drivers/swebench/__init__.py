"""SWE-bench: real issues of Python repositories, graded by their tests."""
