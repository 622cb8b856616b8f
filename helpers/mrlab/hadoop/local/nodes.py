"""What a user does to one node of a running cluster."""

import os
import time
from collections.abc import Callable

from mrlab.errors import HadoopError, InputError
from mrlab.hadoop.local.crashes import Plan, crash, plan_file, read_plan, save_plan
from mrlab.hadoop.local.loopback import check_loopback
from mrlab.hadoop.local.rest import Rest
from mrlab.hadoop.local.state import MOST_NODES, Cluster, Node, home, running_cluster, why_stopped
from mrlab.host.progress import progress_bar
from mrlab.messages import tr

WAIT_SECONDS = 180


def refuse_school() -> None:
    if os.environ.get("MRLAB_HADOOP"):
        raise InputError.tr(
            "This works only with the cluster on this machine, but MRLAB_HADOOP sends jobs to "
            "another. Unset that variable first."
        )


def checked_count(nodes: object) -> int:
    refuse_school()
    if not (count := _number(nodes, MOST_NODES)):
        raise InputError.tr(
            "The number of nodes is from 1 to {most_nodes}, not {nodes!r}.",
            most_nodes=MOST_NODES,
            nodes=nodes,
        )
    return count


def _number(value: object, most: int) -> int | None:
    """The value as an int from 1 to `most`, or None. It may be one of NumPy's integers."""
    return next((n for n in range(1, most + 1) if n == value and value is not True), None)


def _cluster() -> Cluster:
    refuse_school()
    cluster = running_cluster()
    if not (cluster and cluster.has_several_nodes):
        raise HadoopError.tr(
            "No cluster of several nodes is running. Start one with "
            "mrlab.hadoop.start(nodes=3), or in a terminal with "
            "`mrlab hadoop start --nodes 3`."
        )
    cluster.touch()
    return cluster


def find(node: object) -> Node:
    nodes = _cluster().nodes
    if not (number := _number(node, len(nodes))):
        raise InputError.tr(
            "There is no node {node!r}. The nodes are 1 to {last}.", node=node, last=len(nodes)
        )
    return nodes[number - 1]


def stop(node: object, during: str | None) -> None:
    if during not in (None, "map", "reduce"):
        raise InputError.tr('during is "map" or "reduce", not {during!r}.', during=during)
    if node is None:
        raise InputError.tr("Say which node is to crash in that phase, such as node 2.")
    if node == "master" and not during:
        raise InputError.tr('Only a job has a master, so also give during: "map" or "reduce".')
    cluster, victim = _cluster(), None if node == "master" else find(node)
    if victim and victim.is_down:
        if during:
            raise HadoopError.tr(
                "Node {node} is already down. Start it again first.", node=victim.number
            )
    elif sum(not each.is_down for each in cluster.nodes) == 1:
        raise HadoopError.tr(
            "Only one node still runs. Start another first, or stop all of Hadoop."
        )
    elif during:
        save_plan(cluster, Plan(victim.number if victim else None, during))
    elif victim:
        _cancel_plan(cluster, [victim])
        crash(victim)


def bring_back(nodes: list[Node]) -> None:
    cluster, down = nodes[0].cluster, [node for node in nodes if node.is_down]
    if not cluster.has_several_nodes:
        return
    _cancel_plan(cluster, nodes)
    rest = Rest(cluster)
    # A node that came back before Hadoop had missed it would seem to have kept its map output.
    wait_until(cluster, tr("Waiting for Hadoop to count its nodes"), rest.is_ready)
    for node in down:
        node.path("wanted").touch()
    wait_until(
        cluster,
        tr("Starting nodes"),
        lambda: not any(node.path("wanted").exists() for node in down) and rest.is_ready(),
    )
    if failed := [node.number for node in down if node.is_down]:
        raise HadoopError.tr(
            "Node {node} did not start. See {logs}.", node=failed[0], logs=home() / "logs"
        )
    check_loopback(cluster)


def _cancel_plan(cluster: Cluster, nodes: list[Node]) -> None:
    plan = read_plan(cluster)
    if plan and (nodes == cluster.nodes or plan.node in [node.number for node in nodes]):
        plan_file(cluster).unlink(missing_ok=True)


def wait_until(cluster: Cluster, title: str, condition: Callable[[], bool]) -> None:
    if condition():
        return
    deadline = time.monotonic() + WAIT_SECONDS
    with progress_bar(title, 0, bar_format="{desc}: {elapsed}") as bar:
        while not condition():
            if not cluster.is_running():
                raise HadoopError(tr("Hadoop stopped. {reason}", reason=why_stopped()).strip())
            if time.monotonic() > deadline:
                raise HadoopError.tr(
                    "It took over {wait_seconds} s. See {logs}.",
                    wait_seconds=WAIT_SECONDS,
                    logs=home() / "logs",
                )
            time.sleep(0.2)
            bar.update()
