"""Compile a Java job, and run its main on any cluster. See docs/student/java.md."""
