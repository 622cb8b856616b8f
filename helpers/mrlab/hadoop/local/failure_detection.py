"""What changes in the configuration when a cluster has several nodes.

Hadoop waits ten minutes before it gives up on a node. A lesson can wait about ten seconds.
"""

from typing import Any

from mrlab.hadoop.local.state import Cluster

HDFS = {
    "dfs.namenode.heartbeat.recheck-interval": 500,  # dead after twice this and ten heartbeats
    "dfs.namenode.stale.datanode.interval": 3000,
    "dfs.namenode.avoid.read.stale.datanode": "true",
    "dfs.namenode.avoid.write.stale.datanode": "true",
    "dfs.namenode.redundancy.interval.seconds": 1,
    "dfs.namenode.redundancy.considerLoad": "false",  # with so few nodes, a busy one must do
    "dfs.namenode.reconstruction.pending.timeout-sec": 10,
    "dfs.namenode.replication.work.multiplier.per.iteration": 100,
    "dfs.namenode.replication.max-streams": 50,
    "dfs.namenode.replication.max-streams-hard-limit": 100,
    "dfs.client.block.write.replace-datanode-on-failure.best-effort": "true",
    "dfs.client.write.exclude.nodes.cache.expiry.interval.millis": 15_000,
}
YARN = {
    "yarn.nm.liveness-monitor.expiry-interval-ms": 10_000,
    "yarn.resourcemanager.am.max-attempts": 4,
    "yarn.client.nodemanager-connect.max-wait-ms": 1000,
    "yarn.client.nodemanager-connect.retry-interval-ms": 500,
}
MAPREDUCE = {
    "mapreduce.job.ubertask.enable": "false",  # it would leave all nodes but one idle
    "mapreduce.am.max-attempts": 4,
    "mapreduce.map.maxattempts": 4,
    "mapreduce.reduce.maxattempts": 4,
    "mapreduce.map.speculative": "true",
    "mapreduce.reduce.speculative": "true",
    "mapreduce.job.speculative.retry-after-speculate": 5000,
    "mapreduce.task.progress-report.interval": 1000,
    # A reducer that can't fetch a map's output says so at once, and the map runs again.
    "mapreduce.reduce.shuffle.connect.timeout": 2000,
    "mapreduce.reduce.shuffle.read.timeout": 20_000,
    "mapreduce.reduce.shuffle.retry-delay.max.ms": 2000,
    "mapreduce.reduce.shuffle.maxfetchfailures": 1,
    "mapreduce.reduce.shuffle.max-fetch-failures-notifications": 1,
    "mapreduce.reduce.shuffle.max-fetch-failures-fraction": 0,
    # A new master keeps the finished tasks that the old one had written down.
    "yarn.app.mapreduce.am.history.max-unflushed-events": 1,
    "yarn.app.mapreduce.am.history.complete-event-flush-timeout": 500,
    # Else a student's error would bar the nodes on which it was raised.
    "yarn.app.mapreduce.am.job.node-blacklisting.enable": "false",
}


def fault_tolerance(cluster: Cluster) -> dict[str, dict[str, Any]]:
    """The settings that change, by the name of their file."""
    # Any one node has room for a master and a task. A small one has none for two tasks.
    node, master = (384, 128) if cluster.small else (1536, 512)
    return {
        "hdfs-site": HDFS,
        "yarn-site": YARN | {
            "yarn.nodemanager.resource.memory-mb": node,
            "yarn.scheduler.maximum-allocation-mb": node,
        },
        "capacity-scheduler": {
            # One container at a heartbeat spreads the tasks over the nodes.
            "yarn.scheduler.capacity.per-node-heartbeat.multiple-assignments-enabled": "false",
            "yarn.scheduler.capacity.maximum-am-resource-percent": 0.1,  # one job at a time
        },
        "mapred-site": MAPREDUCE | {"yarn.app.mapreduce.am.resource.mb": master},
    }  # fmt: skip
