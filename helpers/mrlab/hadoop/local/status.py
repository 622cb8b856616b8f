"""Whether the cluster on this machine runs, as a notebook or a terminal shows it."""

import os
import time
from dataclasses import dataclass, field
from functools import reduce
from html import escape

from mrlab.hadoop.local.crashes import Plan, read_plan
from mrlab.hadoop.local.jars import VERSION
from mrlab.hadoop.local.state import Cluster, running_cluster, why_stopped
from mrlab.messages import deferred, tr

PAGES = {
    "HDFS": ("namenode web", "/dfshealth.html"),
    "YARN": ("resourcemanager web", "/cluster/apps"),
    deferred("Job history"): ("history web", "/jobhistory"),
}
# JupyterLab drops the <style> element of an output that someone else stored. That leaves the
# notice in view, and hides links to a cluster that this reader never had.
HTML = """\
<style>
style ~ .mrlab-stored {{display: none}}
style ~ .mrlab-live {{display: block !important}}
</style>
<p class="mrlab-stored">{notice}</p>
<div class="mrlab-live" style="display: none">
<p>{summary}</p><p>{links}</p><p><small>{age}</small></p>
</div>"""
STORED = deferred(
    "This is a saved output. Run the cell to get the links to Hadoop's pages on your machine."
)
AGE = deferred(
    "This was the state at {time}. The links change at each start: run the cell again for new ones."
)


@dataclass(frozen=True)
class Status:
    """The cluster's state, shown with links to its web pages. It is truthy when it runs."""

    _summary: str
    _pages: dict[str, str]
    _school: bool = False
    _time: str = field(default_factory=lambda: time.strftime("%Y-%m-%d %H:%M"), compare=False)

    def __bool__(self) -> bool:
        return self._school or bool(self._pages)

    def __repr__(self) -> str:
        from wcwidth import ljust  # it knows that Chinese is twice as wide, but is slow to import

        links = [f"  {ljust(name, 12)} {url}" for name, url in self._links()]
        return "\n".join([self._summary, *links])

    def _links(self) -> list[tuple[str, str]]:
        return [(tr(name), url) for name, url in self._pages.items()]

    def _repr_html_(self) -> str:
        if not self._pages:
            return f"<p>{escape(self._summary)}</p>"
        links = " · ".join(
            f'<a href="{escape(url)}" target="_blank">{n}</a>' for n, url in self._links()
        )
        age = tr(AGE, time=self._time)
        return HTML.format(notice=tr(STORED), summary=escape(self._summary), links=links, age=age)


def status() -> Status:
    """Whether the cluster on this machine runs, and where its web pages are."""
    if school := os.environ.get("MRLAB_HADOOP"):
        return Status(
            tr("Jobs go to the Hadoop of {school}, as MRLAB_HADOOP says.", school=school), {}, True
        )
    if not (cluster := running_cluster()):
        return Status(tr("Hadoop is not running. {reason}", reason=why_stopped()).strip(), {})
    pages = {name: cluster.page(port) + path for name, (port, path) in PAGES.items()}
    return Status(reduce(_followed_by, [*_running(cluster), *_nodes(cluster)]), pages)


def _followed_by(text: str, sentence: str) -> str:
    """Join two sentences. Chinese has no space between them."""
    return tr("{text} {next_sentence}", text=text, next_sentence=sentence)


def _nodes(cluster: Cluster) -> list[str]:
    if not cluster.has_several_nodes:
        return []
    down = [tr("Node {node} is down.", node=node.number) for node in cluster.nodes if node.is_down]
    plan = read_plan(cluster)
    size = tr("It has {count} nodes.", count=len(cluster.nodes))
    return [size, *down, *([_planned(plan)] if plan else [])]


def _planned(plan: Plan) -> str:
    if plan.node is None and plan.phase == "map":
        return tr("The application master's node will crash in the next map phase.")
    if plan.node is None:
        return tr("The application master's node will crash in the next reduce phase.")
    if plan.phase == "map":
        return tr("Node {node} will crash in the next map phase.", node=plan.node)
    return tr("Node {node} will crash in the next reduce phase.", node=plan.node)


def _running(cluster: Cluster) -> list[str]:
    if not cluster.is_guarded:
        return [
            tr(
                "An earlier mrlab started this Hadoop, and other users of the machine can use it. "
                "The next job or `mrlab hadoop start` replaces it with a private one."
            )
        ]
    limit = tr("It stops after {minutes:g} idle minutes.", minutes=cluster.idle_minutes)
    if cluster.small:
        return [tr("Hadoop {version} is running with little memory.", version=VERSION), limit]
    return [tr("Hadoop {version} is running.", version=VERSION), limit]
