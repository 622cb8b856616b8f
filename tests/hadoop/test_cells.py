"""%%hadoop cells in a real kernel, and the stop button."""

import re

import pytest
from jupyter_client.manager import start_new_kernel

from hadoop_helpers import ENDLESS, hdfs_of, processes, wait_for
from mrlab.hadoop.local.cluster import ensure_cluster
from mrlab.hadoop.local.rest import Rest
from mrlab.hadoop.local.state import RUNS

pytestmark = pytest.mark.hadoop
KILLED = r"Interrupted\. The job job_\d+_\d+ was killed\."
STREAMING = """%%hadoop
mrlab.hadoop.command("hadoop jar $HADOOP_STREAMING_JAR -input /cells/in -numReduceTasks 0 {}")
"""


class Kernel:
    def __init__(self, manager, client, cluster):
        self.manager, self.client, self.cluster = manager, client, cluster

    def run(self, cell):
        self.client.execute(cell, stop_on_error=False)
        return self.client.get_shell_msg(timeout=300)["content"]

    def interrupt(self, cell, task):
        """Press stop once the cell's job has started this task. Gives the lines that are shown."""
        self.client.execute(cell, stop_on_error=False)
        wait_for(lambda: processes(self.cluster, task))
        self.manager.interrupt_kernel()
        lines = self.client.get_shell_msg(timeout=300)["content"]["traceback"]
        assert not Rest(self.cluster).applications()
        wait_for(lambda: not processes(self.cluster, task))
        return "\n".join(lines)


@pytest.fixture(scope="module")
def kernel(data_folder, tmp_path_factory):
    cluster = ensure_cluster()
    hdfs_of(cluster).pipe_file("/cells/in", b"a\n")
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("cells"), startup_timeout=180)
    try:
        kernel = Kernel(manager, client, cluster)
        assert kernel.run("import mrlab")["status"] == "ok"
        yield kernel
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_an_interrupted_command_leaves_no_job_and_can_be_run_again(kernel, cluster):
    hdfs = hdfs_of(cluster)
    hdfs.pipe_file("/cells/out1/theirs", b"kept")  # which the output's name matches, as a pattern
    endless = STREAMING.format("-output /cells/out[1] -mapper 'sleep 9999'")
    assert re.fullmatch(KILLED, kernel.interrupt(endless, "9999"))
    again = kernel.run(STREAMING.format("-output /cells/out[1] -mapper cat"))
    assert again["status"] == "ok", again["evalue"]
    assert hdfs.exists("/cells/out[1]/_SUCCESS") and hdfs.exists("/cells/out1/theirs")


def test_an_interrupt_spares_a_folder_that_was_there_before(kernel, cluster):
    hdfs = hdfs_of(cluster)
    hdfs.pipe_file("/cells/old/theirs", b"kept")
    unchecked = "-outputformat org.apache.hadoop.mapred.lib.NullOutputFormat"  # takes any folder
    endless = STREAMING.format(f"-output /cells/old {unchecked} -mapper 'sleep 9999'")
    assert re.fullmatch(KILLED, kernel.interrupt(endless, "9999"))
    refused = kernel.run(STREAMING.format("-output /cells/old -mapper cat"))
    assert "already exists" in refused["evalue"]
    assert hdfs.cat_file("/cells/old/theirs") == b"kept"


def test_an_interrupted_run_says_so_in_one_line(kernel, cluster, job):
    cell = f"mrlab.run({str(job(ENDLESS))!r}, mrlab.lines('a'), engine='hadoop')"
    assert re.fullmatch(KILLED, kernel.interrupt(cell, "--mapper"))
    assert not hdfs_of(cluster).ls(RUNS)


def test_an_error_names_its_line_in_the_cell(kernel):
    kernel.run("%colors nocolor")
    for cell, line in [("%%hadoop\nx = 0\n1 / x", 3), ("%%hadoop\n\n\n1 / 0\nx = 0", 4)]:
        assert f"-> {line} 1 / " in "\n".join(kernel.run(cell)["traceback"])
    assert "line 3" in kernel.run("%%hadoop\nx = 0\nx = = 1")["evalue"]
