"""A cluster of three nodes, of which one crashes. It has an HDFS of its own.

Lab 16 has a crash in the reduce phase, and a slow task that gets a twin.
"""

import os
from functools import partial
from pathlib import Path

import pytest

import mrlab
from conformance import COUNT
from hadoop_helpers import (
    BOOK,
    assert_same,
    book_by_command,
    hdfs_of,
    processes,
    store_book,
    wait_for,
)
from mrlab import charts, hadoop
from mrlab.errors import HadoopError, InputError
from mrlab.hadoop.local.jars import fetch_jars
from mrlab.hadoop.local.loopback import listening
from mrlab.hadoop.local.rest import Rest
from mrlab.hadoop.local.state import running_cluster
from mrlab.hadoop.local.webhdfs import Files
from releases import RELEASES, Release

pytestmark = pytest.mark.hadoop(restarts=True)


@pytest.fixture(scope="module")
def released_hdfs(data_folder, tmp_path_factory):
    """An HDFS in which a release, with its one node, has stored /book.txt."""
    hadoop.stop()  # one cluster at a time
    fetch_jars()
    release = Release.unpack(RELEASES[0], tmp_path_factory.mktemp("release"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MRLAB_DATA", str(tmp_path_factory.mktemp("nodes")))
        try:
            store_book(release)
            yield
        finally:
            hadoop.stop()


@pytest.fixture
def three(released_hdfs):
    assert "It has 3 nodes.\n" in repr(hadoop.start(nodes=3))
    return running_cluster()


def test_three_nodes_on_loopback_hold_two_copies_of_an_old_file(three):
    assert len(processes(three, "DataNode")) == len(processes(three, "NodeManager")) == 3
    assert {host for each in three.processes() for host, _ in listening(each)} == {"127.0.0.1"}
    blocks = hadoop.blocks("hdfs:///book.txt", wait=True)
    assert list(blocks["bytes"]) == [1024] * 12 and {len(nodes) for nodes in blocks["nodes"]} == {2}
    assert book_by_command() == BOOK
    for wrong in (0, 4, "2", True):
        with pytest.raises(InputError, match="The nodes are 1 to 3"):
            hadoop.stop(node=wrong)
    with pytest.raises(InputError, match="HDFS has no file /user/"):
        hadoop.blocks("old")
    assert "Node 2 will crash in the next map phase" in repr(hadoop.stop(node=2, during="map"))
    assert "crash" not in repr(hadoop.start(nodes=3)) and running_cluster() == three


def test_a_job_outlives_its_master_and_blocks_are_copied_again(three, job, cli):
    before = hadoop.blocks("/book.txt", wait=True)
    assert cli("hadoop", "stop", "--node", "master", "--during", "map")[0] == 0
    path, jobconf = job(COUNT), {"mapreduce.job.reduces": 2}
    jobconf["mapreduce.input.fileinputformat.split.minsize"] = len(BOOK) // 2
    there = mrlab.run(path, "hdfs:///book.txt", jobconf=jobconf, engine="hadoop")
    assert_same(mrlab.run(path, mrlab.lines(BOOK.decode()), jobconf=jobconf), there)
    assert charts.timeline(there).get_title().startswith("4 tasks took")

    attempts = hadoop.attempts(there)
    masters = attempts.query("kind == 'master'")
    assert list(masters["state"]) == ["failed", "succeeded"]
    lost = masters["node"].iloc[0]
    others = tuple(sorted({1, 2, 3} - {lost}))
    assert [node.number for node in three.nodes if node.is_down] == [lost]
    assert three.nodes[lost - 1].processes() == []
    done = attempts.query("kind == 'reduce' and state == 'succeeded'")
    assert len(done) == 2 and set(done["node"]) <= set(others)

    after = hadoop.blocks("/book.txt", wait=True)
    assert set(after["nodes"]) == {others} != set(before["nodes"])
    legend = charts.block_map(after, before).get_legend()
    assert {"new copy", "lost copy"} <= {text.get_text() for text in legend.get_texts()}
    assert cli("hadoop", "start", "--node", lost)[0] == 0
    assert Rest(three).hdfs_state()["NumLiveDataNodes"] == 3


def test_going_back_to_one_node_loses_no_file_even_after_crashes(three, cli):
    first = three.nodes[0]
    next(each for each in processes(three, "DataNode") if each in first.processes()).kill()
    wait_for(lambda: first.is_down and not first.processes())  # the rest of the node goes too
    rest, files = Rest(three), {f"/new/{n}": os.urandom(100) for n in range(8)}
    for path, data in files.items():  # at once, while the NameNode still counts on node 1
        Files(rest).write(path, partial(iter, [data]))
    assert "Node 1 is down. Node 2 is down." in cli("hadoop", "stop", "--node", 2)[1][0][0]
    with pytest.raises(HadoopError, match="Only one node still runs"):
        hadoop.stop(node=3)
    assert "nodes" not in repr(hadoop.start(nodes=1))
    assert three.processes() == [] and not Path(three.folder).exists()
    hdfs = hdfs_of(running_cluster())
    wait_for(lambda: all(nodes == (1,) for nodes in hadoop.blocks("/book.txt")["nodes"]))
    for path, data in (files | {"/book.txt": BOOK}).items():
        assert hdfs.cat_file(path) == data and hdfs.info(path)["replication"] == 1
