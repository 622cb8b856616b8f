"""Real Hadoop: a cluster on this machine, or the school's. See docs/hadoop.md."""

from mrlab.hadoop.cluster import start, status, stop
from mrlab.hadoop.targets import command, logs

__all__ = ["command", "logs", "start", "status", "stop"]
