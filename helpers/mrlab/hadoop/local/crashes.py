"""How a node crashes, and how the supervisor carries out what users ask for their nodes.

They speak through files in the cluster's folder: a node's `down` and `wanted`, and the plan.
"""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from mrlab.errors import HadoopError
from mrlab.hadoop.local.daemons import ON_EACH_NODE, Instance, launch
from mrlab.hadoop.local.state import Cluster, Node, home, node_number


class Plan(NamedTuple):
    """A crash that waits for a job."""

    node: int | None  # None: that of the application master
    phase: str


def plan_file(cluster: Cluster) -> Path:
    return Path(cluster.folder, "planned-crash.json")


def save_plan(cluster: Cluster, plan: Plan) -> None:
    draft = plan_file(cluster).with_suffix(".draft")
    draft.write_text(json.dumps(plan))
    draft.replace(plan_file(cluster))


def read_plan(cluster: Cluster) -> Plan | None:
    with suppress(FileNotFoundError):
        return Plan(*json.loads(plan_file(cluster).read_text()))
    return None


def crash(node: Node) -> None:
    """Kill a node's processes, as a power cut would. They freeze first, so none reports it."""
    node.path("down").touch()
    while processes := node.processes():
        for action in (psutil.Process.suspend, psutil.Process.kill):
            for process in processes:
                with suppress(psutil.Error):
                    action(process)


class Crashes:
    """The supervisor's part: it carries out a planned crash, and starts a node again."""

    def __init__(self, cluster: Cluster, daemons: dict[Instance, psutil.Popen]) -> None:
        self.cluster, self.daemons = cluster, daemons
        self.maps_seen: set[psutil.Process] = set()

    def watch(self, seconds: int) -> None:
        """Look at the nodes ten times a second, since a phase may last only a second or two."""
        for _ in range(seconds * 10):
            for node in self.cluster.nodes:
                self._tend(node)
            if all(node.is_down for node in self.cluster.nodes):
                raise HadoopError.tr("All its nodes were down. See {logs}.", logs=home() / "logs")
            self._follow_plan()
            time.sleep(0.1)

    def _tend(self, node: Node) -> None:
        own = [Instance(name, node.number) for name in ON_EACH_NODE]
        ended = [self.daemons[each].poll() is not None for each in own]
        if any(ended) and not node.is_down:
            crash(node)
        elif all(ended) and node.path("wanted").exists():
            self.daemons.update({each: launch(self.cluster, each) for each in own})
            node.path("down").unlink()
            node.path("wanted").unlink()

    def _follow_plan(self) -> None:
        if not (plan := read_plan(self.cluster)):
            self.maps_seen.clear()
        elif number := self._victim(plan):
            crash(self.cluster.nodes[number - 1])
            plan_file(self.cluster).unlink(missing_ok=True)

    def _victim(self, plan: Plan) -> int | None:
        """The number of the node to crash, once the planned moment has come."""
        tasks = _running(rf"attempt_\d+_\d+_{plan.phase[0]}_\d+_\d+")
        if plan.node is None:
            return next(iter(_running(r".*\.MRAppMaster").values()), None) if tasks else None
        if plan.phase == "reduce":  # before the first reducer can fetch the node's map output
            return plan.node if tasks else None
        self.maps_seen.update(tasks)
        one_has_ended = len(self.maps_seen) > len(tasks)  # so the node may never get a map
        return plan.node if plan.node in tasks.values() or one_has_ended else None


def _running(word: str) -> dict[psutil.Process, int]:
    """The JVMs that have this word in their command, each with its node."""
    found = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if any(re.fullmatch(word, each) for each in process.cmdline()):
                found[process] = node_number(process)
    return found
