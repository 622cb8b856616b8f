"""Where a job goes: the cluster on this machine or, with MRLAB_HADOOP set, the school's."""

import os

from mrlab.hadoop.local.agent import require_agent
from mrlab.hadoop.local.jars import fetch_jars
from mrlab.hadoop.local.java import find_java
from mrlab.hadoop.local.state import running_cluster
from mrlab.hadoop.targets.base import Target
from mrlab.hadoop.targets.own import OwnCluster
from mrlab.hadoop.targets.school import SchoolCluster

__all__ = ["Target", "chosen_target", "require_hadoop"]


def chosen_target() -> Target:
    hadoop = os.environ.get("MRLAB_HADOOP")
    return SchoolCluster(hadoop) if hadoop else OwnCluster()


def require_hadoop() -> None:
    """Raise HadoopUnavailableError if this machine lacks what it takes."""
    if not os.environ.get("MRLAB_HADOOP"):
        java = find_java()
        if not running_cluster():
            fetch_jars()
            require_agent(java)
