"""How each of Hadoop's Java programs is started."""

import os
import sys
from pathlib import Path

from mrlab.hadoop.java import utf8_environment
from mrlab.hadoop.state import Cluster


def java_command(cluster: Cluster, main_class: str, *options: str) -> list[str]:
    return [
        f"{cluster.folder}/java/bin/java",
        *jvm_options(cluster),
        f"-Djava.io.tmpdir={cluster.folder}/tmp",
        *options,
        "-cp",
        class_path(cluster),
        f"org.apache.hadoop.{main_class}",
    ]


def class_path(cluster: Cluster) -> str:
    return ":".join(f"{cluster.folder}/{entry}" for entry in ("conf", "web", "jars/lib/*"))


def jvm_options(cluster: Cluster) -> list[str]:
    """For a quick start and a small footprint, rather than for long, hot loops."""
    return [
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        "-Xms16m",
        "-Djava.net.preferIPv4Stack=true",
        f"-Djdk.net.hosts.file={cluster.folder}/hosts",  # DNS may not know this machine's name
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
    ]


def loopback_agent(cluster: Cluster) -> list[str]:
    jar = f"{cluster.folder}/byteman.jar"
    return [f"-javaagent:{jar}=script:{cluster.folder}/loopback.btm,boot:{jar}"]


def java_environment(cluster: Cluster) -> dict[str, str]:
    """The caller's, less what belongs to any other Hadoop on this machine."""
    others = ("HADOOP_", "YARN_", "MAPRED_", "HDFS_", "CLASSPATH", "CONTAINER_ID")
    inherited = {k: v for k, v in utf8_environment().items() if not k.startswith(others)}
    return inherited | {
        "JAVA_HOME": f"{cluster.folder}/java",
        "HADOOP_HOME": cluster.folder,
        "HADOOP_USER_NAME": cluster.user,
        "MALLOC_ARENA_MAX": "1",
        # So that `python3` in a task is the Python that has mrjob and jieba.
        "PATH": f"{Path(sys.executable).parent}:{os.environ.get('PATH', os.defpath)}",
    }
