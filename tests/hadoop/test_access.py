"""Other ways to our cluster: the usual commands, in a terminal or from Python."""

import subprocess
import sys

import pytest

import mrlab
from conformance import COUNT
from hadoop_helpers import MRLAB
from mrlab.errors import HadoopError
from mrlab.hadoop.local.state import running_cluster
from mrlab.host.folders import write_files

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]


def test_a_shell_gets_the_usual_commands_and_mrjobs_own_runner(job, tmp_path):
    path = job(COUNT)
    path.write_text(path.read_text() + 'if __name__ == "__main__": Job.run()\n')
    script = """
        eval "$("$0" -m mrlab hadoop env)"
        echo 'b a b' | hadoop fs -put - shell.txt
        hdfs dfs -cat -- shell.txt
        "$0" "$1" -r hadoop --no-conf "hdfs:///user/$(id -un)/shell.txt"
        """
    words = ["bash", "-ec", script, sys.executable, path]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == 'b a b\n"a"\t1\n"b"\t2\n', done.stderr
    assert "job_local" not in done.stderr and "Warning" not in done.stderr


def test_a_shell_sends_files_from_a_folder_with_a_space(tmp_path):
    write_files(tmp_path, {"a b/我的 labs/one.txt": b"1\n", "a b/two.txt": b"2\n"})
    script = """
        eval "$("$0" -m mrlab hadoop env)"
        hadoop fs -put one.txt one.txt
        mapred streaming -files '../two.txt#second' -file one.txt -numReduceTasks 0 \
            -input one.txt -output sent -mapper 'cat - second one.txt' > /dev/null
        hadoop fs -cat 'sent/part-*' | sort -u
        """
    words, folder = ["bash", "-ec", script, sys.executable], tmp_path / "a b/我的 labs"
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert done.stdout.split() == ["1", "2"], done.stderr


def test_a_command_that_fails_says_why():
    with pytest.raises(HadoopError, match="No such file"):
        mrlab.hadoop.command("hadoop fs -cat nothing.txt")


def test_the_doctor_runs_a_job():
    done = subprocess.run([*MRLAB, "doctor"], capture_output=True, text=True)
    assert done.returncode == 0 and "gave the simulator's bytes" in done.stdout, done.stdout


def test_a_refusal_of_hdfs_gives_its_reason():
    mrlab.hadoop.command("hdfs dfsadmin -safemode enter")
    try:
        with pytest.raises(HadoopError, match=r"^HDFS refused .*safe mode\.$"):
            mrlab.run("topn", mrlab.lines("a"), engine="hadoop")
    finally:
        mrlab.hadoop.command("hdfs dfsadmin -safemode leave")


def test_another_process_shares_the_cluster(cluster):
    done = subprocess.run([*MRLAB, "hadoop", "start"], capture_output=True, text=True, check=True)
    assert f"http://{cluster.address('resourcemanager web')}/cluster/apps" in done.stdout
    assert running_cluster() == cluster


def test_under_jupyterhub_the_links_go_through_its_proxy(cluster, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/a/")
    link = f'href="/user/a/proxy/{cluster.ports["namenode web"]}/dfshealth.html"'
    assert link in mrlab.hadoop.status()._repr_html_()
