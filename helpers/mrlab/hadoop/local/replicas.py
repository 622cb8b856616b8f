"""Keep every file of HDFS whole when the number of nodes changes."""

import shutil
import time
from pathlib import Path
from typing import NamedTuple

from mrlab.hadoop.local.rest import Rest
from mrlab.hadoop.local.state import MOST_NODES, home, on_node
from mrlab.hadoop.local.webhdfs import Files


def block_folder(node: int) -> Path:
    return home() / "hdfs" / on_node("data", node)


class Replica(NamedTuple):
    """One node's copy of a block. Of two, the greater is the newer."""

    stamp: int  # HDFS raises it when it appends to a block, or carries on without a dead node
    is_finalized: bool
    checksums: Path  # blk_ID_STAMP.meta, which lies beside the data in blk_ID

    @property
    def data(self) -> Path:
        return self.checksums.with_name(self.checksums.name.rpartition("_")[0])


def _replicas(folder: Path) -> dict[str, Replica]:
    found = [
        Replica(int(file.stem.rpartition("_")[2]), state == "finalized", file)
        for state in ("finalized", "rbw")  # rbw: being written
        for file in folder.glob(f"current/BP-*/current/{state}/**/blk_*.meta")
    ]
    return {replica.data.name: replica for replica in sorted(found)}


def gather_blocks(nodes: int) -> None:
    """Before a start, give node 1 the blocks of the nodes that are no longer wanted.

    Hadoop's own way is to decommission a node, which must then be running. Ours may have crashed.
    """
    first = block_folder(1)
    for folder in filter(Path.exists, map(block_folder, range(nodes + 1, MOST_NODES + 1))):
        for listing in first.glob("current/BP-*/current/replicas"):
            listing.unlink()  # the DataNode would trust it, and not look at its disk
        held = {block: each for block, each in _replicas(first).items() if each.data.exists()}
        for block, replica in _replicas(folder).items():
            if block not in held or (replica.data.exists() and replica[:2] > held[block][:2]):
                _move(replica, first / replica.checksums.relative_to(folder), held.get(block))
        shutil.rmtree(folder)


def _move(replica: Replica, checksums: Path, older: Replica | None) -> None:
    """Move a replica. Its checksums go last, so the next start finishes an interrupted move."""
    if older:
        older.checksums.unlink()
        older.data.unlink()
    checksums.parent.mkdir(parents=True, exist_ok=True)
    if replica.data.exists():
        replica.data.replace(checksums.with_name(replica.data.name))
    replica.checksums.replace(checksums)


def adjust_replication(rest: Rest) -> None:
    """After a start, give the files that had the old default number of copies the new one."""
    note, new = home() / "hdfs" / "replicated", rest.cluster.replication
    old = 2 if note.exists() else 1
    if old == new:
        return
    for path, file in Files(rest).find("/"):
        if file["replication"] == old:
            rest.webhdfs("SETREPLICATION", f"/{path}", "PUT", replication=str(new))
    if new > old:
        _wait_for_copies(rest)
    note.touch() if new > old else note.unlink()


def _wait_for_copies(rest: Rest) -> None:
    """Wait while HDFS makes new replicas. A lost block never gets one, so a stall ends it."""
    fewest, since = float("inf"), time.monotonic()
    while fewest and time.monotonic() - since < 15:
        time.sleep(0.2)
        state = rest.hdfs_state()
        if (left := state["UnderReplicatedBlocks"] + state["PendingReplicationBlocks"]) < fewest:
            fewest, since = left, time.monotonic()
