"""The record of a running cluster, by which every kernel and terminal finds the same one."""

from __future__ import annotations

import getpass
import json
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil

from mrlab.host.folders import data_folder

HOST = "127.0.0.1"
RUNS = "/tmp/mrlab-runs"  # in HDFS: a folder for each run, for as long as it lasts
MARK = "MRLAB_CLUSTER"  # in the environment of every process of a cluster, containers too
NODE_MARK = "MRLAB_NODE"  # likewise, with the number of the node that a process runs on
MOST_NODES = 3
GUARD = "guard.btm"  # in a cluster's folder: the rules that keep other users out


def is_orphan(run: str) -> bool:
    """Whether a run's client is gone. The run's name, in its folder and tags, holds the pid."""
    found = re.fullmatch(r"mrlab-(\d+)-[0-9a-f]+", run)
    return bool(found and not psutil.pid_exists(int(found[1])))


def home() -> Path:
    """The folder that outlives a cluster, with HDFS's files and the logs of the last start."""
    return data_folder() / "hadoop"


@dataclass(frozen=True)
class Cluster:
    """One start of the cluster, as cluster.json records it."""

    # A private folder for all else. Hadoop fails on paths with spaces or Chinese, so it
    # reaches Java, the jars and home() only through links in here.
    folder: str
    ports: dict[str, int]
    small: bool
    idle_minutes: float
    job_minutes: float
    supervisor: int = 0  # its process id, once the cluster is ready

    @property
    def user(self) -> str:
        return getpass.getuser()

    @property
    def is_guarded(self) -> bool:
        """Whether it keeps other users out. One that an earlier release started does not."""
        return Path(self.folder, GUARD).exists()

    @property
    def nodes(self) -> list[Node]:
        numbers = range(1, MOST_NODES + 1)
        return [Node(self, n) for n in numbers if on_node("datanode", n) in self.ports]

    @property
    def has_several_nodes(self) -> bool:
        return len(self.nodes) > 1

    @property
    def replication(self) -> int:
        """The replicas of a block. With three on three nodes, a lost one has nowhere to go."""
        return 2 if self.has_several_nodes else 1

    def address(self, port: str) -> str:
        return f"{HOST}:{self.ports[port]}"

    def page(self, port: str) -> str:
        """Where a browser finds a daemon. Under JupyterHub, that is behind Jupyter's proxy."""
        if prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
            return f"{prefix}proxy/{self.ports[port]}"
        return f"http://{self.address(port)}"

    def owns(self, process: psutil.Process) -> bool:
        try:
            return process.environ().get(MARK) == self.folder
        except psutil.Error:  # gone, or another user's
            return False

    def processes(self) -> list[psutil.Process]:
        return [process for process in psutil.process_iter() if self.owns(process)]

    def end_tasks(self, application: str) -> None:
        """Kill an application's processes, since a Python task can outlive its container."""
        number = application.removeprefix("application")
        for process in self.processes():
            with suppress(psutil.Error):
                if f"{number}_" in process.environ().get("CONTAINER_ID", ""):
                    process.kill()

    def is_running(self) -> bool:
        try:
            return self.supervisor > 0 and self.owns(psutil.Process(self.supervisor))
        except psutil.NoSuchProcess:
            return False

    def touch(self) -> None:
        """Put off the idle stop."""
        Path(self.folder, "used").touch()

    def save(self) -> None:
        draft = home() / "cluster.draft"
        draft.write_text(json.dumps(asdict(self)))
        draft.replace(home() / "cluster.json")


def on_node(name: str, number: int) -> str:
    """The name of a node's own port, log or folder. Those of node 1 have no number."""
    return name if number == 1 else f"{name}-{number}"


@dataclass(frozen=True)
class Node:
    """One worker machine: a DataNode, a NodeManager, and the containers that it starts."""

    cluster: Cluster
    number: int

    @property
    def host(self) -> str:
        """Its name in Hadoop's records. Browsers take any name under .localhost for loopback."""
        return f"node{self.number}.localhost" if self.cluster.has_several_nodes else HOST

    @property
    def is_down(self) -> bool:
        return self.path("down").exists()

    def path(self, name: str) -> Path:
        return Path(self.cluster.folder, on_node(name, self.number))

    def port(self, name: str) -> int:
        return self.cluster.ports[on_node(name, self.number)]

    def address(self, port: str) -> str:
        return f"{HOST}:{self.port(port)}"

    def processes(self) -> list[psutil.Process]:
        return [each for each in self.cluster.processes() if node_number(each) == self.number]


def node_number(process: psutil.Process) -> int:
    """The number of the node that a process runs on, or 0 if it is on none."""
    with suppress(psutil.Error):
        return int(process.environ().get(NODE_MARK, 0))
    return 0


def recorded_cluster() -> Cluster | None:
    try:
        return Cluster(**json.loads((home() / "cluster.json").read_text()))
    except FileNotFoundError:
        return None


def running_cluster() -> Cluster | None:
    cluster = recorded_cluster()
    return cluster if cluster and cluster.is_running() else None


def why_stopped() -> str:
    note = home() / "logs" / "stopped.txt"
    return note.read_text(encoding="utf-8") if note.exists() else ""
