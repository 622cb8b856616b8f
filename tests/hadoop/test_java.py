"""Java jobs on a real cluster."""

import subprocess
from pathlib import Path

import pytest

import mrlab
from hadoop_helpers import MRLAB, allow_interrupts, hdfs_of, interrupt, processes, wait_for
from java_jobs import ADD, END_LINE, MAP_LINE, MEANS, TOTAL, plain
from mrlab.errors import JobError
from mrlab.hadoop.local.rest import Rest
from mrlab.hadoop.local.state import RUNS
from mrlab.host.folders import write_files
from mrlab.result import FRAMEWORK

pytestmark = [pytest.mark.hadoop, pytest.mark.usefixtures("nothing_is_left")]
QUICK = {"mapreduce.job.ubertask.enable": True}
TWO_OUTPUTS = """for (String name : new String[] {"/a/_SUCCESS", "/b/_SUCCESS"})
    new Path("/").getFileSystem(job.getConfiguration()).create(new Path(args[1] + name)).close();"""


@pytest.fixture
def nothing_is_left(cluster):
    rest = Rest(cluster)

    def files():
        return [hdfs_of(cluster).find(folder, withdirs=True)[1:] for folder in (RUNS, "/user")]

    before = files()
    yield
    assert files() == before
    wait_for(lambda: not rest.applications(), 30)


def test_a_tool_of_several_files_chains_two_jobs_and_equals_its_twin(tmp_path, job, cluster):
    """Its input and its output stay in HDFS."""
    sources = {"Means": MEANS, "Add": ADD, "types/Total": TOTAL, "Other": "does not compile"}
    as_on_windows = {
        f"{name}.java": text.replace("\n", "\r\n").encode("utf-8-sig")
        for name, text in sources.items()
    }
    write_files(tmp_path / "我的 作业/edu/course", as_on_windows)
    rows = ["月，1", "月，2", "a b，0.00002", "a，1e7", "z，0.001", "y，-123456789.5"]
    (hdfs := hdfs_of(cluster)).pipe_file("/books/java.txt", "\n".join(rows).encode())
    main = tmp_path / "我的 作业/edu/course/Means.java"
    options = {"engine": "hadoop", "jobconf": QUICK, "output": "hdfs:///books/java"}
    java = mrlab.run(main, "hdfs:///books/java.txt", **options)
    assert hdfs.exists("/books/java.txt")
    assert java.parts == {"part-m-00000": hdfs.cat_file("/books/java/part-m-00000")}
    assert ("月", "1.5") in java.pairs
    assert len(set(java.job_ids)) == 2
    assert [step.counters[FRAMEWORK]["Map input records"] for step in java.steps] == [6, 5]
    twin = job("""
        def mapper(self, _, line):
            key, number = line.split("，")
            yield key, float(number)
        def reducer(self, key, numbers):
            numbers = list(numbers)
            yield key, sum(numbers) / len(numbers)
        """)
    assert (verdict := mrlab.compare(java, mrlab.run(twin, mrlab.lines(rows)))), verdict


def test_a_plain_main_gets_files_settings_and_arguments_from_the_terminal(cli, tmp_path):
    mapper = """
        String file = ((FileSplit) context.getInputSplit()).getPath().getName();
        Configuration conf = context.getConfiguration();
        context.write(new Text(file), new Text(++seen + "\\t" + conf.get("mine") + conf.get("word")
            + new Scanner(new File("side.txt")).next() + new Scanner(new File("d/in.txt")).next()));
    """
    end = """
        job.getConfiguration().set("word", args[2]);
        job.addCacheFile(new Path("side.txt").toUri());
        job.waitForCompletion(true);
        System.out.println("完成");
    """
    files = {"in/第 1+章.txt": "x\n", "_b.txt": "y\n", "s.txt": "S", "d/in.txt": "D"}
    words = ["in", "_b.txt", "--engine", "hadoop", "--output", "out", "--files", "s.txt#side.txt,d"]
    words += ["--jobconf", "mine=<月>", "--jobconf", "mapred.reduce.tasks=2", "--args", "-1 +%亮"]
    status, rows, message = cli("run", plain(tmp_path, mapper, end), *words, files=files)
    assert status == 0, message
    assert sorted(rows) == [[name, "1", "<月>-1 +%亮SD"] for name in ("2-_b.txt", "第 1+章.txt")]
    assert {p.name for p in Path("out").iterdir()} == {"_SUCCESS", "part-r-00000", "part-r-00001"}
    assert message.startswith("完成\nPlain, run by Hadoop")


def test_a_compile_error_points_to_its_line(tmp_path):
    with pytest.raises(JobError) as error:
        mrlab.run(plain(tmp_path, 'int 数 = "一";'), mrlab.lines("a"), engine="hadoop")
    assert str(error.value).splitlines()[1:] == [
        f'  File "Plain.java", line {MAP_LINE}',
        '    int 数 = "一";',
        "Type mismatch: cannot convert from String to int",
    ]


def test_a_main_is_missed_only_in_a_file_that_compiles(tmp_path):
    with pytest.raises(JobError, match=r"(?s)does not compile.*Syntax error"):
        mrlab.run(plain(tmp_path, "}"), mrlab.lines("a"), engine="hadoop")
    (tmp_path / "Pair.java").write_text("class Pair {}")
    with pytest.raises(JobError, match="has no `public static void main"):
        mrlab.run(tmp_path / "Pair.java", mrlab.lines("a"), engine="hadoop")


def test_a_tasks_exception_points_to_its_line_though_the_main_ignores_it(tmp_path):
    faulty = plain(tmp_path, "Integer.parseInt(line.toString());")
    with pytest.raises(JobError) as error:
        mrlab.run(faulty, mrlab.lines("1\n月"), engine="hadoop")
    assert str(error.value).splitlines()[:-1] == [
        "A task of Plain.java failed.",
        f'  File "Plain.java", line {MAP_LINE}',
        "    Integer.parseInt(line.toString());",
        'java.lang.NumberFormatException: For input string: "月"',
    ]


@pytest.mark.parametrize(
    ("end", "message"),
    [
        ("job.setJobName(args[2]);", rf"(?s)line {END_LINE}\n.*OutOfBounds.*is the input path"),
        ('System.err.println("Usage: N"); System.exit(2);', "(?s)exit status.*\nUsage: N$"),
        ("", "wrote nothing to its output folder"),
        (TWO_OUTPUTS, "their rows would be mixed"),
        ("job.submit();", "ended before its job had finished"),
    ],
)
def test_a_fault_of_the_main_is_named(tmp_path, end, message):
    endless = plain(tmp_path, "Thread.sleep(9999999);", end)
    with pytest.raises(JobError, match=message):
        mrlab.run(endless, mrlab.lines("a"), engine="hadoop")


def test_an_interrupt_kills_the_job(cluster, tmp_path):
    path = plain(tmp_path, "Thread.sleep(9999999);")
    wait_for(lambda: not processes(cluster, "YarnChild"))
    words = [*MRLAB, "run", path, path, "--engine", "hadoop"]
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, text=True, preexec_fn=allow_interrupts
    ) as client:
        try:
            wait_for(lambda: processes(cluster, "YarnChild") or client.poll() is not None)
            interrupt(client)
        finally:
            client.kill()
    assert not Rest(cluster).applications()
    wait_for(lambda: not processes(cluster, "YarnChild"), 30)
