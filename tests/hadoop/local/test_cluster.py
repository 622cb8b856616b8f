"""Starting and stopping the cluster, when things go well and when they don't."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import mrlab
from hadoop_helpers import ENDLESS, MRLAB, ONE_TASK, hdfs_of, processes, running_job, wait_for
from mrlab.errors import HadoopError
from mrlab.hadoop.local import cluster as control
from mrlab.hadoop.local.jars import fetch_jars, jar_folder
from mrlab.hadoop.local.state import recorded_cluster, running_cluster
from strangers import AS_OWNER, IS_ROOT, OWNER, STRANGER, answers, ports_of, reachable

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("data_folder")]


def assert_gone(cluster):
    assert cluster.processes() == [] and not Path(cluster.folder).exists()
    commands = [p.info["cmdline"] or [""] for p in psutil.process_iter(["cmdline"])]
    assert [words for words in commands if words[0].startswith(cluster.folder)] == []


def test_another_process_shares_the_cluster(cluster):
    done = subprocess.run([*MRLAB, "hadoop", "start"], capture_output=True, text=True, check=True)
    assert f"http://{cluster.address('resourcemanager web')}/cluster/apps" in done.stdout
    assert running_cluster() == cluster


def test_under_jupyterhub_the_links_go_through_its_proxy(cluster, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/a/")
    link = f'href="/user/a/proxy/{cluster.ports["namenode web"]}/dfshealth.html"'
    assert link in mrlab.hadoop.status()._repr_html_()


def test_a_job_does_not_wait_for_a_dead_node_manager(cluster, job):
    with running_job(cluster, job(ENDLESS)) as client:
        processes(cluster, "NodeManager")[0].kill()
        assert "Its NodeManager ended" in client.communicate()[1]
    wait_for(lambda: not cluster.processes())


def test_hdfs_outlives_a_crash_and_its_orphans_do_not(cluster, job):
    hdfs_of(cluster).pipe_file("/kept.txt", b"kept")
    with running_job(cluster, job(ENDLESS)):
        supervisor = psutil.Process(cluster.supervisor)
        for process in [supervisor, *supervisor.children()]:
            process.kill()
        assert processes(cluster, "--mapper")
    wait_for(lambda: not mrlab.hadoop.status())
    again = control.ensure_cluster()
    assert_gone(cluster)
    assert hdfs_of(again).cat_file("/kept.txt") == b"kept"


def test_stop_leaves_no_process_even_during_a_job(cluster, job):
    with running_job(cluster, job(ENDLESS)) as client:
        assert not mrlab.hadoop.stop()
        assert_gone(cluster)
        assert "Hadoop stopped." in client.communicate()[1]


def test_a_taken_port_is_avoided_and_an_idle_cluster_stops(monkeypatch):
    mrlab.hadoop.stop()
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = {"namenode web": squatter.getsockname()[1]}
        offers = [control._free_ports() | taken, control._free_ports()]
        monkeypatch.setattr(control, "_free_ports", lambda _: offers.pop(0))
        monkeypatch.setenv("MRLAB_IDLE_MINUTES", "0.05")
        cluster = control.ensure_cluster()
    assert offers == []
    wait_for(lambda: not cluster.processes())
    assert "idle for 0.05 minutes" in repr(mrlab.hadoop.status())
    assert_gone(cluster)


@pytest.fixture
def awkward_home():
    """A space and Chinese in the paths of the jars, of Python, of HDFS and of the work."""
    fetch_jars()
    with tempfile.TemporaryDirectory(prefix="学生 甲") as folder:
        home = Path(folder)
        copy = home / ".cache/mrlab" / jar_folder().name
        shutil.copytree(jar_folder(), copy, ignore=shutil.ignore_patterns("classes-*"))
        (home / "python").symlink_to(sys.prefix)
        (home / "书 1.txt").write_text("月亮 月亮 周末\n", encoding="utf-8")
        if os.geteuid() == 0:
            for path in [home, home / ".cache", home / ".cache/mrlab"]:
                os.chown(path, OWNER, OWNER)
            home.chmod(0o755)
        yield home


def assert_private(data_folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("MRLAB_DATA", str(data_folder))
        cluster = recorded_cluster()
    pages = [port for name, port in cluster.ports.items() if name.endswith(" web")]
    assert answers(OWNER, pages) == answers(0, pages) == ["HTTP/1.1 200"] * 5
    assert set(answers(STRANGER, ports_of(cluster.processes()), request="")) == {""}
    assert set(answers(STRANGER, pages)) == {""}
    assert any("blk_" in path for path in reachable(OWNER, data_folder))
    assert reachable(STRANGER, data_folder.parent)  # so it is our folder that stops them
    assert reachable(STRANGER, data_folder, cluster.folder) == []


def test_an_ordinary_user_with_awkward_paths_little_memory_and_no_network(
    awkward_home, monkeypatch
):
    mrlab.hadoop.stop()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        environment = {
            "HOME": str(awkward_home),
            "TMPDIR": str(awkward_home),
            "PATH": os.environ["PATH"],
            "LC_ALL": "C",
            "MEM_LIMIT": str(2 * 2**30),
            "MRLAB_MAVEN_MIRROR": f"http://127.0.0.1:{closed.getsockname()[1]}",
        }

        def call(*words):
            words = [*AS_OWNER, awkward_home / "python/bin/python", "-m", "mrlab", *words]
            done = subprocess.run(
                words, env=environment, cwd=awkward_home, capture_output=True, umask=0
            )
            return (done.stdout + done.stderr).decode()

        try:
            answer = call("run", "topn", "书 1.txt", "--language", "zh", "--engine", "hadoop")
            assert answer.startswith("月亮\t2\n周末\t1\n"), answer
            assert "with little memory" in call("hadoop", "status")
            if IS_ROOT:
                assert_private(awkward_home / ".local/share/mrlab", monkeypatch)
        finally:
            assert "not running" in call("hadoop", "stop")


@pytest.fixture
def small_disk(tmp_path, monkeypatch):
    """HDFS on a real file system of 400 MB."""
    mrlab.hadoop.stop()
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m", "none", disk]).returncode:
        pytest.skip("This user may not mount a file system.")
    monkeypatch.setenv("MRLAB_DATA", str(disk))
    yield
    mrlab.hadoop.stop()
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_small_disk_takes_a_small_job_and_is_named_when_a_job_fills_it(small_disk):
    def run(command):
        job = mrlab.streaming(command, jobconf=ONE_TASK)
        return mrlab.run(job, mrlab.lines("a\tb"), engine="hadoop")

    assert run("cat").pairs == [("a", "b")]
    with pytest.raises(HadoopError, match=r"^A disk or a quota is full"):
        run("sh -c 'yes $(printf %0999d) | head -n 500000'")
