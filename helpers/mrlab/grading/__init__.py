"""Graded assignments, for nbgrader to release, mark and export."""
