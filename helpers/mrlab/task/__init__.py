"""What runs inside a task. Hadoop's workers get this room, and may have Python 3.8."""
