"""Environments graded by suites of tests on a submission."""
