"""The test of a course, which needs no pytest. It starts in labs.py."""
