"""The files of our own HDFS, read and written in blocks over WebHDFS."""

import posixpath
import time
from collections.abc import Callable, Iterator
from typing import Any

import requests

from mrlab.errors import HadoopError
from mrlab.hadoop.local.rest import MissingError, Rest
from mrlab.hadoop.local.state import RUNS, is_orphan
from mrlab.host.streams import BLOCK, Blocks

PATIENCE = 15  # seconds for which the NameNode may still send us to a node that has crashed


class Files:
    def __init__(self, rest: Rest) -> None:
        self.rest = rest

    def write(self, path: str, source: Callable[[], Iterator[bytes]]) -> None:
        """Write the bytes that `source` gives. It is called again if a node crashes."""
        retry = self._retries()
        while True:
            try:
                self.rest.to_a_node("CREATE", path, "PUT", source(), overwrite="true").close()
                return
            except (requests.RequestException, HadoopError) as error:
                retry(error)

    def read(self, path: str) -> Blocks:
        retry, offset = self._retries(), 0
        while True:
            try:
                with self.rest.to_a_node("OPEN", path, "GET", offset=str(offset)) as response:
                    for block in response.iter_content(BLOCK):
                        offset += len(block)
                        yield block
                return
            except (requests.RequestException, HadoopError) as error:
                retry(error)

    def _retries(self) -> Callable[[Exception], None]:
        """Gives a function that waits before the next try, or else raises the error."""
        cluster, deadline = self.rest.cluster, 0.0

        def retry(error: Exception) -> None:
            nonlocal deadline
            deadline = deadline or time.monotonic() + PATIENCE
            time.sleep(0.5 * cluster.has_several_nodes)  # for a crash to be recorded
            if time.monotonic() > deadline or not any(node.is_down for node in cluster.nodes):
                raise error

        return retry

    def _entries(self, path: str) -> list[dict[str, Any]]:
        try:
            return list(self.rest.webhdfs("LISTSTATUS", path)["FileStatuses"]["FileStatus"])
        except MissingError:
            return []

    def find(self, folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """The status of each file in or below a folder, with its path from there."""
        for entry in self._entries(folder):
            name = entry["pathSuffix"]
            if entry["type"] == "DIRECTORY":
                inner = self.find(posixpath.join(folder, name))
                yield from ((f"{name}/{path}", status) for path, status in inner)
            else:
                yield name, entry

    def status(self, path: str) -> dict[str, Any]:
        """HDFS's status of a file or folder. It is empty if there is none."""
        try:
            return dict(self.rest.webhdfs("GETFILESTATUS", path)["FileStatus"])
        except MissingError:
            return {}

    def remove_orphans(self) -> None:
        """Remove the folders of runs whose kernel was killed, or whose cluster stopped first."""
        for name in (entry["pathSuffix"] for entry in self._entries(RUNS)):
            if is_orphan(name):
                self.rest.remove(f"{RUNS}/{name}")
