"""Our own cluster over HTTP, which takes milliseconds where a Java client takes seconds."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from mrlab.errors import HadoopError
from mrlab.hadoop.local.state import HOST, Cluster
from mrlab.messages import tr

NODE_NAME = r"node(\d)\.localhost"


class MissingError(HadoopError):
    """HDFS has no such file."""


class Rest:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.session = requests.Session()
        self.session.trust_env = False  # a school's web proxy can't reach our loopback

    def _send(self, method: str, port: str, path: str, query: Any, **options: Any) -> Any:
        url = f"http://{self.cluster.address(port)}/{path}"
        query = query | {"user.name": self.cluster.user}
        return self.session.request(method, url, params=query, timeout=30, **options)

    def _call(self, method: str, port: str, path: str, body: Any = None, **query: str) -> Any:
        response = self._send(method, port, path, query, json=body)
        response.raise_for_status()
        return response.json()

    def _yarn(self, path: str, method: str = "GET", body: Any = None, **query: str) -> Any:
        return self._call(method, "resourcemanager web", f"ws/v1/cluster/{path}", body, **query)

    def history(self, path: str) -> Any:
        """The history server's answer about a job, or None if it does not know the job."""
        return self._find("history web", f"ws/v1/history/mapreduce/jobs/{path}")

    def masters(self, application: str) -> Any:
        """An application's masters, or None if it is from before this cluster's start."""
        return self._find("resourcemanager web", f"ws/v1/cluster/apps/{application}/appattempts")

    def _find(self, port: str, path: str) -> Any:
        try:
            return self._call("GET", port, path)
        except requests.HTTPError as error:
            if error.response is None or error.response.status_code != requests.codes.not_found:
                raise
            return None

    def webhdfs(self, operation: str, path: str, method: str = "GET", **query: str) -> Any:
        query["op"] = operation
        return _checked(
            self._send(method, "namenode web", f"webhdfs/v1{quote(path)}", query)
        ).json()

    def to_a_node(
        self, operation: str, path: str, method: str, data: Any = None, **query: str
    ) -> requests.Response:
        """Send a request for data to the DataNode that the NameNode names."""
        url = self.webhdfs(operation, path, method, noredirect="true", **query)["Location"]
        options: dict[str, Any] = {"data": data, "stream": True, "timeout": 120}
        return _checked(self.session.request(method, _by_number(url), **options))

    def hdfs_state(self) -> Any:
        bean = "Hadoop:service=NameNode,name=FSNamesystemState"
        return self._call("GET", "namenode web", "jmx", qry=bean)["beans"][0]

    def is_ready(self) -> bool:
        """Whether HDFS and YARN both count the nodes that run, and no others."""
        running = sum(not node.is_down for node in self.cluster.nodes)
        with suppress(requests.RequestException, LookupError):
            hdfs, yarn = self.hdfs_state(), self._yarn("metrics")["clusterMetrics"]
            counted = hdfs["NumLiveDataNodes"] == yarn["activeNodes"] == running
            return bool(counted and hdfs["FSState"] == "Operational")
        return False

    def applications(self) -> list[dict[str, Any]]:
        """The applications that have not ended."""
        found = self._yarn("apps", states="NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING")["apps"]
        return list((found or {}).get("app", []))

    def kill(self, application: str, reason: str) -> None:
        self._yarn(f"apps/{application}/state", "PUT", {"state": "KILLED", "diagnostics": reason})
        job = application.replace("application", "job")
        self.remove(f"/tmp/hadoop-yarn/staging/{self.cluster.user}/.staging/{job}")

    def wait_for_end(self, application: str) -> None:
        deadline = time.monotonic() + 30
        while any(each["id"] == application for each in self.applications()):
            if time.monotonic() > deadline:
                raise HadoopError.tr("YARN has not ended {application}.", application=application)
            time.sleep(0.1)

    def remove(self, path: str) -> None:
        self.webhdfs("DELETE", path, "DELETE", recursive="true")

    def log_files(self, application: str, name: str = "stderr") -> list[Path]:
        """One log of each container: stderr has a task's standard error, and syslog Java's log."""
        folders = [node.path("container-logs") / application for node in self.cluster.nodes]
        logs = [log for folder in folders for log in folder.glob(f"*/{name}")]
        return sorted(logs, key=lambda log: log.parent.name)


def _by_number(url: str) -> str:
    """The URL with an address in place of a node's name, which this machine may not know."""
    return re.sub(f"^http://{NODE_NAME}", f"http://{HOST}", url)


def _checked(response: requests.Response) -> requests.Response:
    if response.ok:
        return response
    reason = response.reason
    with suppress(ValueError, LookupError):
        reason = response.json()["RemoteException"]["message"].partition("\n")[0]
    kind = MissingError if response.status_code == requests.codes.not_found else HadoopError
    raise kind(tr("HDFS refused to read or write a file: {reason}", reason=reason))
