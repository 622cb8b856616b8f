"""The check for a process that listens beyond loopback. test_cluster.py has it stop a cluster.

No daemon is exposed here. The listener is a process of the test's, which answers no one.
"""

import psutil
import pytest

from hadoop_helpers import listener
from mrlab.errors import HadoopError
from mrlab.hadoop.local.daemons import tear_down
from mrlab.hadoop.local.loopback import check_loopback
from mrlab.hadoop.local.state import Cluster
from systems import not_on_windows


def test_only_the_clusters_own_listeners_count(tmp_path):
    cluster = Cluster(str(tmp_path), {}, False, 30, 30)
    with listener("127.0.0.1", cluster.folder), listener("0.0.0.0", "another"):
        check_loopback(cluster)
        with listener("0.0.0.0", cluster.folder), pytest.raises(HadoopError, match="0.0.0.0"):
            check_loopback(cluster)


@not_on_windows("cluster of mrlab's")
def test_a_process_that_is_just_ending_does_not_keep_the_others_alive(tmp_path, monkeypatch):
    monkeypatch.setenv("MRLAB_DATA", str(tmp_path))
    monkeypatch.setattr(psutil.Process, "cmdline", lambda _: [])  # as Linux shows such a process
    cluster = Cluster(str(tmp_path / "cluster"), {}, False, 30, 30)
    with listener("127.0.0.1", cluster.folder), listener("127.0.0.1", cluster.folder):
        assert len(cluster.processes()) == 2
        tear_down(cluster)
        assert not cluster.processes()
