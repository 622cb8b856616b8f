"""Real Hadoop: a cluster on this machine, or the school's. See docs/student/hadoop.md."""

from mrlab.hadoop.commands import command, logs
from mrlab.hadoop.local.cluster import start, stop
from mrlab.hadoop.local.status import status
from mrlab.hadoop.tables import attempts, blocks

__all__ = ["attempts", "blocks", "command", "logs", "start", "status", "stop"]
