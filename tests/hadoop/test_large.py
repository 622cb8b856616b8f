"""Data that stays out of the client's memory, and in HDFS."""

import filecmp
import gc
import pickle
import subprocess
import time
from contextlib import suppress
from importlib import import_module

import psutil
import pytest

import mrlab
from conformance import COUNT
from hadoop_helpers import MRLAB, ONE_TASK, assert_same, hdfs_of
from mrlab.errors import HadoopError, JobError
from mrlab.hadoop import uploads, workspace
from mrlab.hadoop.local.state import RUNS
from mrlab.hadoop.local.webhdfs import Files
from mrlab.hadoop.targets.own import OwnCluster
from mrlab.host.memory import MB
from mrlab.keys import by_ranges

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]
gather = import_module("mrlab.runner.gather")  # its package has a function of that name
KEPT = OwnCluster.kept_inputs
NAMES = """
OUTPUT_PROTOCOL = RawValueProtocol
def mapper(self, _, line):
    yield None, line + " " + jobconf_from_env("mapreduce.map.input.file").split("/", 3)[3]
"""


@pytest.fixture(autouse=True)
def no_earlier_result():
    """A result in a cycle of references keeps its folder until Python collects it."""
    gc.collect()


@pytest.fixture
def all_is_large(monkeypatch):
    for module, name in [(gather, "IN_MEMORY"), (workspace, "FETCHED_AT_ONCE")]:
        monkeypatch.setattr(module, name, -1)


@pytest.fixture
def traffic(monkeypatch):
    """The paths of the files that the client writes to HDFS or reads from it, but for its code."""
    seen = {"write": [], "read": []}

    def watch(name, method):
        def watched(self, path, *more):
            seen[name] += [path] * ("/files/" not in path)
            return method(self, path, *more)

        monkeypatch.setattr(Files, name, watched)

    for name in seen:
        watch(name, getattr(Files, name))
    return seen


def peak_memory(words, **options):
    """Of the Python process. Hadoop's own client, which it starts, reads none of the data."""
    peak = 0
    with psutil.Popen(list(map(str, words)), **options) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    assert process.returncode == 0
    return peak


def test_260_mb_go_up_and_come_back_through_a_small_client(cluster, tmp_path):
    big, out = tmp_path / "big.txt", tmp_path / "out"
    with big.open("wb") as file:
        file.writelines(b"%07d\t%s\n" % (n, "月".encode() * 330) for n in range(261_000))
    assert big.stat().st_size > 260 * MB
    words = ["-input", big, "-output", out, "-mapper", "cat", "-reducer", "cat"]
    peak = peak_memory([*MRLAB, "streaming", *words, "--engine", "hadoop"])
    assert filecmp.cmp(big, out / "part-00000", shallow=False) and peak < 130 * MB
    assert not hdfs_of(cluster).ls(RUNS)
    hdfs_of(cluster).rm(KEPT, recursive=True)
    subprocess.run(["rm", "-r", big, out], check=True)


def test_steps_stay_in_hdfs_until_they_are_asked_for(all_is_large, traffic, tmp_path):
    (posts := tmp_path / "posts.txt").write_text("1\t北京欢迎你\n2\t我爱北京\n", "utf-8")
    there = mrlab.run("tfidf", posts, engine="hadoop")
    assert len(traffic["write"]) == 1 and "MB in 1 part file, in HDFS" in repr(there)
    assert [path[-10:] for path in traffic["read"]] == ["part-00002", "part-00003"]  # side files
    here = mrlab.run("tfidf", posts)
    assert_same(here, there)
    assert there.to_frame().equals(here.to_frame()) and "北京" in there._repr_html_()
    assert there.trace.to_frame("map").equals(here.trace.to_frame("map"))


def test_rounds_and_later_runs_read_in_place_and_the_last_result_cleans_up(
    all_is_large, traffic, job, cluster
):
    def chain(engine):
        options = {"engine": engine, "jobconf": ONE_TASK}
        rounds = mrlab.iterate(job(NAMES), mrlab.lines("a"), rounds=2, **options)
        return mrlab.run(job(NAMES), rounds, **options)

    there = chain("hadoop")
    assert (len(traffic["write"]), traffic["read"]) == (1, [])
    names = (
        "lines.txt\t step-1/part-00000 step-1/part-00000"  # Streaming ends a lone key with a tab
    )
    assert there.pairs == [(None, f"a {names}")]
    assert_same(chain("sim"), there)
    copy = pickle.dumps(there._finished.output)
    assert len(hdfs_of(cluster).ls(RUNS)) == 2
    del there
    gc.collect()
    assert not hdfs_of(cluster).ls(RUNS)
    assert bytes(pickle.loads(copy)["part-00000"]).startswith(b"a lines.txt")


def test_hdfs_in_and_out_pass_nothing_through_the_client(traffic, job, cluster, cli):
    hdfs = hdfs_of(cluster)
    hdfs.pipe_file("/large/in.txt", b"b a b\n")
    words = ["run", job(COUNT), "hdfs:///large/in.txt", "--engine", "hadoop", "--output"]
    assert cli(*words, "hdfs:///large/新 的/out")[:2] == (0, [])
    assert traffic == {"write": [], "read": []} and not hdfs.ls(RUNS)
    assert hdfs.cat_file("/large/新 的/out/part-00000") == b'"a"\t1\n"b"\t2\n'
    assert hdfs.exists("/large/新 的/out/_SUCCESS")
    assert "already exists" in cli(*words, "hdfs:///large/新 的/out")[2]
    assert "write three slashes" in cli(*words, "hdfs://large/other")[2]


def test_an_unchanged_input_is_sent_once_and_an_old_copy_is_removed(
    all_is_large, traffic, job, cluster, tmp_path, monkeypatch
):
    def run(queue="default"):
        jobconf = by_ranges(2) | {"mapreduce.job.queuename": queue}
        return mrlab.run(faulty, path, engine="hadoop", jobconf=jobconf)

    monkeypatch.setattr(uploads, "WORTH_KEEPING", 0)
    hdfs, old = hdfs_of(cluster), f"{KEPT}/1-{'0' * 32}/00000.txt"
    hdfs.pipe_file(old, b"")
    faulty, path = job("def mapper(self, _, line): yield 1 / int(line), 1"), tmp_path / "n.txt"
    path.write_text("1\n2\n")
    with pytest.raises(HadoopError, match="unknown queue"):  # after the upload, and with no master
        run(queue="absent")
    assert run().pairs == [(0.5, 1), (1.0, 1)]
    assert len([each for each in traffic["write"] if "ranges" not in each]) == 1
    assert not hdfs.exists(old)
    [copy] = [each for each in hdfs.glob(f"{KEPT}/*/input/*") if hdfs.cat(each) == b"1\n2\n"]
    hdfs.pipe_file(copy.replace("00000", "litter"), b"4\n")
    assert run().pairs == [(0.5, 1), (1.0, 1)]
    path.write_text("1\n2\n4\n5\n0\n")
    with pytest.raises(JobError, match=r"n\.txt, line 5"):
        mrlab.run(faulty, path, engine="hadoop")


def test_a_full_disk_is_named_and_leaves_no_half_result(cluster):
    hdfs = hdfs_of(cluster)
    hdfs.mkdir(RUNS)
    mrlab.hadoop.command(f"hdfs dfsadmin -setSpaceQuota 200m {RUNS}")
    try:
        flood = mrlab.streaming("sh -c 'yes $(printf %0999d) | head -n 300000'", jobconf=ONE_TASK)
        with pytest.raises(HadoopError, match=r"(?s)^A disk or a quota is full.*DiskSpace quota"):
            mrlab.run(flood, mrlab.lines("a"), engine="hadoop", output="hdfs:///large/half")
    finally:
        mrlab.hadoop.command(f"hdfs dfsadmin -clrSpaceQuota {RUNS}")
    assert not hdfs.exists("/large/half") and not hdfs.ls(RUNS)
