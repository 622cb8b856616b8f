"""How each of Hadoop's Java programs is started."""

import re
import tempfile
from pathlib import Path

from mrlab.hadoop.local.jars import jar_folder
from mrlab.hadoop.local.java import utf8_environment
from mrlab.hadoop.local.state import MARK, NODE_MARK, Cluster

BYTEMAN = "byteman-4.0.26.jar"


def java_program(cluster: Cluster, *options: str) -> list[str]:
    java, temporary = f"{cluster.folder}/java/bin/java", f"-Djava.io.tmpdir={cluster.folder}/tmp"
    return [java, *jvm_options(cluster), temporary, *options]


def java_command(cluster: Cluster, main_class: str, *options: str, conf: str = "conf") -> list[str]:
    path = class_path(cluster, conf)
    return [*java_program(cluster, *options), "-cp", path, f"org.apache.hadoop.{main_class}"]


def is_plain(path: str | Path) -> bool:
    """Whether Hadoop takes this path. It fails on one with a space or Chinese."""
    return re.fullmatch(r"[\w/.-]+", str(path), re.ASCII) is not None


def plain_temporary_folder() -> str:
    return tempfile.gettempdir() if is_plain(tempfile.gettempdir()) else "/tmp"


def jars(cluster: Cluster) -> str:
    return str(jar_folder()) if is_plain(jar_folder()) else f"{cluster.folder}/jars"


def class_path(cluster: Cluster, conf: str = "conf") -> str:
    """The class path. The jars come first, as the class archive requires."""
    return f"{jars(cluster)}/lib/*:{cluster.folder}/{conf}:{cluster.folder}/web"


def archive_options(cluster: Cluster) -> list[str]:
    """The options that must be the same when classes are archived and when they are used."""
    return ["-XX:+UseSerialGC", f"-Xbootclasspath/a:{jars(cluster)}/tools/{BYTEMAN}"]


def jvm_options(cluster: Cluster) -> list[str]:
    """Every JVM's options: for a quick start and little memory, not for long, hot loops."""
    return [
        *archive_options(cluster),
        f"@{cluster.folder}/class-archive.options",
        "-Xlog:disable",  # the JVM's own warnings would go to standard output
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",  # a JVM that is killed would leave its file in /tmp
        "-Xms32m",  # the default grows with the machine's memory
        "-Djava.net.preferIPv4Stack=true",
        f"-Djdk.net.hosts.file={cluster.folder}/hosts",  # DNS may not know this machine's name
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
    ]


def java_environment(cluster: Cluster) -> dict[str, str]:
    """A JVM's environment: the caller's, less what belongs to any other Hadoop here."""
    others = ("HADOOP_", "YARN_", "MAPRED_", "HDFS_", "CLASSPATH", "CONTAINER_ID", NODE_MARK)
    inherited = {k: v for k, v in utf8_environment().items() if not k.startswith(others)}
    return inherited | {
        MARK: cluster.folder,  # clients too: one that outlived its cluster would retry for ever
        "JAVA_HOME": f"{cluster.folder}/java",
        "HADOOP_HOME": cluster.folder,
        "HADOOP_USER_NAME": cluster.user,
        "MALLOC_ARENA_MAX": "1",
    }
