"""Another Unix user and the cluster. test_cluster.py has a cluster whose owner is not root."""

import pytest

import mrlab
from hadoop_helpers import ENDLESS, hdfs_of, interrupt, processes, running_job
from mrlab.hadoop.local.cluster import ensure_cluster
from mrlab.hadoop.local.state import home, running_cluster
from releases import RELEASES, Release
from strangers import (
    STRANGER,
    answers,
    assert_only_strangers_are_shut_out,
    needs_root,
    ports_of,
)

pytestmark = [pytest.mark.hadoop, needs_root]


def test_every_port_of_a_busy_cluster_is_shut_to_another_user(cluster, job):
    in_containers = 'JOBCONF = {"mapreduce.job.ubertask.enable": False}'
    with running_job(cluster, job(ENDLESS + in_containers)) as client:
        assert processes(cluster, "YarnChild")  # so tasks and the client are among the processes
        ports, masters = ports_of(cluster.processes()), ports_of(processes(cluster, "MRAppMaster"))
        assert len(masters) == 3 and set(ports) > {*masters, *cluster.ports.values()}
        assert_only_strangers_are_shut_out(ports)
        interrupt(client)


def test_a_cluster_that_an_earlier_release_left_running_is_replaced(data_folder, tmp_path):
    mrlab.hadoop.stop()
    home().chmod(0o755)
    Release.unpack(RELEASES[1], tmp_path).mrlab("hadoop", "start")
    old = running_cluster()
    hdfs_of(old).pipe_file("/earlier.txt", b"kept")
    assert answers(STRANGER, [old.ports["namenode web"]]) == ["HTTP/1.1 200"]
    assert "other users of the machine can use it" in repr(mrlab.hadoop.status())
    new = ensure_cluster()
    assert not old.processes() and hdfs_of(new).cat_file("/earlier.txt") == b"kept"
    assert answers(STRANGER, [new.ports["namenode web"]]) == [""]
    assert home().stat().st_mode & 0o777 == 0o700
