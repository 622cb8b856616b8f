"""Plain Streaming scripts on Hadoop."""

import shlex
from pathlib import Path

import pytest

import mrlab
import script_jobs
from hadoop_helpers import assert_same, hdfs_of
from mrlab.errors import JobError

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("cluster")]


def parts(folder):
    return [part.read_bytes() for part in sorted(Path(folder).glob("part-*"))]


def test_both_engines_give_the_bytes_of_hadoops_own_command(cli, cluster):
    line = (*script_jobs.OPTIONS, "-input", "book.txt", "-output")
    for engine in ("sim", "hadoop"):
        status, _, err = cli(
            "streaming", *line, engine, "--engine", engine, files=script_jobs.FILES
        )
        assert status == 0 and "Mine\n\tLines=3\n" in err
    hdfs, home = hdfs_of(cluster), f"/user/{cluster.user}"
    hdfs.pipe_file(f"{home}/book.txt", Path("book.txt").read_bytes())
    mrlab.hadoop.command(f"hadoop jar $HADOOP_STREAMING_JAR {shlex.join(line)} scripts-out")
    own = list(map(hdfs.cat_file, sorted(hdfs.glob(f"{home}/scripts-out/part-*"))))
    assert parts("sim") == parts("hadoop") == own
    assert sorted(b"".join(own).decode().splitlines()) == script_jobs.COUNTS


def test_shell_tools_see_the_same_file_name_and_locale(tmp_path):
    """sort would put B after a in English."""
    (tmp_path / "月 [1].txt").write_text("a\nB\n月\n", "utf-8")
    name = 'sh -c \'sort | tr -d "\\n"; basename "$mapreduce_map_input_file"\''
    job = mrlab.streaming(name, jobconf={"mapreduce.job.maps": 1})
    there = mrlab.run(job, tmp_path, engine="hadoop")
    assert ("Ba月月 [1].txt", "") in there.pairs
    assert_same(mrlab.run(job, tmp_path), there)


@pytest.mark.parametrize("name", script_jobs.FAULTS)
def test_a_fault_gets_the_simulators_message(name):
    with pytest.raises(JobError, match=script_jobs.FAULTS[name][1]):
        script_jobs.fail(name, engine="hadoop")


def test_side_files_in_hdfs_and_aggregate_in_capitals(cli, cluster):
    files = {"map/main.py": "print(input() and open('s').read())"}
    files |= {"in/a.txt": "x\n", "in/inner/a.txt": "y\n"}
    words = ["-files", "hdfs:///sums.txt#s,map", "-mapper", "python3 map/main.py"]
    words += ["-D", "mapred.input.dir.recursive=true", "-D", "mapred.map.tasks=1"]
    words += ["-reducer", "AGGREGATE", "-input", "in", "-output", "out", "--engine", "hadoop"]
    hdfs_of(cluster).pipe_file("/sums.txt", b"LongValueSum:a\t2")
    status, _, err = cli("streaming", *words, files=files)
    assert (status, parts("out")) == (0, [b"a\t4\n"]), err


def test_with_no_mapper_a_lines_position_is_its_key(cli):
    words = ["-input", "a.txt", "-output", "out", "--engine", "hadoop"]
    status, _, err = cli("streaming", *words, files={"a.txt": "b 2\na 1\n"})
    assert (status, parts("out")) == (0, [b"0\tb 2\n4\ta 1\n"]), err
