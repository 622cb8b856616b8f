import argparse
import errno
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mrlab
from mrlab import result
from mrlab.course import copies
from mrlab.errors import InputError
from mrlab.messages import LOCALES

TEXT = {"a.txt": "b a b"}
MRLAB = [sys.executable, "-m", "mrlab"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and devices")


@pytest.mark.parametrize(
    "words", ["topn a.txt --top 1", "topn --top 1 a.txt", "topn a.txt --engine sim -- --top=1"]
)
def test_options_may_stand_anywhere(cli, words):
    assert cli("run", *words.split(), files=TEXT) == (0, [["b", "2"]], "")


def test_after_the_dashes_all_goes_to_the_job(cli, job):
    path = job("""
        def configure_args(self):
            super().configure_args()
            self.add_passthru_arg("--output")
        def mapper(self, _, line):
            print("hello")
            yield self.options.output, [line, None]
            yield None, "a\\tb"
    """)
    status, rows, message = cli("run", path, "a.txt", "--", "--output", "x", files=TEXT)
    assert (status, rows) == (0, [["x", '["b a b", null]'], ["null", '"a\\tb"']])
    assert "hello" in message


@pytest.mark.parametrize("flag", ["--output", "--encoding", "--engine"])
def test_an_option_of_both_mrlab_and_the_job_must_stand_where_it_is_clear(cli, job, flag):
    path = job(f"""
        def configure_args(self):
            super().configure_args()
            self.add_passthru_arg("{flag}", dest="own", required=True)
        def mapper(self, _, line):
            yield line, self.options.own
    """)
    for words in ([flag, "ascii"], [f"{flag}=ascii"]):
        status, rows, message = cli("run", path, "a.txt", *words, files=TEXT)
        assert (status, rows) == (1, []) and f"-- {flag} VALUE" in message
    assert not Path("ascii").exists()
    ours = "sim" if flag == "--engine" else "ascii"
    assert cli("run", flag, ours, path, "a.txt", "--", flag, "x")[:2] == (0, [["b a b", "x"]])
    assert Path("ascii").exists() == (flag == "--output")


@pytest.mark.parametrize(
    ("setting", "rows"),
    [
        ("mapreduce.input.fileinputformat.input.dir.recursive", [["a", "2"], ["b", "1"]]),
        ("mapred.input.dir.recursive", [["a", "2"], ["b", "1"]]),
        ("mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs", [["a", "1"]]),
    ],
)
def test_a_setting_says_what_becomes_of_inner_folders(cli, setting, rows):
    files = {"in/a.txt": "a", "in/1/2/a.txt": "a b", "in/_temporary/a.txt": "hidden"}
    assert cli("run", "wordcount", "in", "-D", f"{setting}=true", files=files) == (0, rows, "")
    assert cli("run", "wordcount", "in", "-D", f"{setting}=false")[0] == 1


@pytest.mark.parametrize("locale", LOCALES)
def test_a_message_spells_an_option_as_its_door_does(cli, monkeypatch, locale):
    monkeypatch.setenv("MRLAB_LOCALE", locale)
    name, files = "mapreduce.input.fileinputformat.input.dir.recursive", {"in/files=/a.txt": "a"}
    message = cli("run", "topn", "in", files=files)[2]
    assert f"--jobconf {name}=true" in message and "files=" in message  # the user's text stays
    scripts = ("streaming", "-input", "in", "-mapper", "cat", "-output")
    assert f"-D {name}=true" in cli(*scripts, "out")[2]
    assert "--engine hadoop" in cli(*scripts, "hdfs:///out")[2]
    assert "mrlab.lines" not in cli("run", "topn", "no such file")[2]
    with pytest.raises(InputError, match=f'jobconf={{"{name}": "true"}}'):
        mrlab.run("topn", "in")


def test_argparse_speaks_chinese(cli, capsys, monkeypatch):
    monkeypatch.setenv("MRLAB_LOCALE", "zh_CN")
    status, _, message = cli("run", "topn", "a.txt", "--top", "十", files=TEXT)
    assert status == 1 and "参数 --top：" in message and "invalid" not in message
    for words in (["run"], ["hadoop", "x"], ["hadoop", "start", "--nodes"]):
        with pytest.raises(SystemExit):
            cli(*words)
        message = capsys.readouterr().err
        assert message.startswith("用法：") and not re.search("error|argument|invalid", message)
    assert argparse.ArgumentParser("other").format_usage().startswith("usage: ")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("run wordcont a.txt", "wordcount, topn"),
        ("run wordcount", "no input"),
        ("run wordcount b.txt", "'b.txt'"),
        ("run wordcount a.txt --enc gbk", "--enc"),
        ("run wordcount a.txt -- --encoding gbk", "put it before --"),
        ("run wordcount a.txt --output a.txt/out", "because a.txt is a file"),
        ("run A.java a.txt --args --output x", "write -- after --args"),
        ("run wordcount a.txt --engine spark", "not 'spark'"),
        ("corpus hamlet", "shakespeare"),
        ("lab absent", "mrlab init"),
    ],
)
def test_a_failure_is_one_message(cli, words, expected):
    status, rows, message = cli(*words.split(), files=TEXT)
    assert (status, rows, message.count("\n")) == (1, [], 1)
    assert expected in message


def test_output_is_written_once_and_can_be_read_again(cli, tmp_path):
    assert cli("run", "wordcount", "a.txt", "--output", "out", files=TEXT)[0] == 0
    written = {"part-00000": b"b\t2\na\t1\n", "_SUCCESS": b""}
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == written
    status, _, message = cli("run", "topn", "a.txt", "--top", "1", "--output", "out")
    assert status == 1
    assert "already exists" in message
    assert cli("run", "topn-counts", "out")[1] == [["b", "2"], ["a", "1"]]


def test_an_interrupted_save_leaves_nothing(cli, tmp_path, monkeypatch):
    def interrupted(path, blocks):
        path.touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(result, "write_blocks", interrupted)
    assert cli("run", "wordcount", "a.txt", "--output", "out", files=TEXT)[0] == 130
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


def test_init_names_the_current_folder_in_full_and_never_overwrites(cli, tmp_path):
    assert cli("init", ".")[1][0][0].endswith(f" labs to {Path.cwd()}.")
    lab = sorted(tmp_path.glob("*.ipynb"))[0]
    lab.write_text("my work")
    assert cli("init", ".")[0] == 0
    assert lab.read_text() == "my work"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import mrlab.cli", {"mrjob", "platformdirs", "pandas", "IPython"}),
        ("import mrlab.cli; mrlab.cli.main(['run', 'topn', sys.argv[1]])", {"pandas", "jieba"}),
    ],
)
def test_little_is_imported(code, unwanted):
    script = f"import sys; {code}; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script, mrlab.corpus("tiny")])
    loaded = set(output.decode().split())
    assert "mrlab.cli" in loaded
    assert not loaded & unwanted


@pytest.mark.parametrize(
    ("words", "folder", "passed"),
    [
        ("--port 8899", "mrlab-course", "--port 8899"),
        ("mine --port 8899", "mine", "--port 8899"),
        ("--port=8899 mine", "mine", "--port=8899"),
        ("--ServerApp.port 8899 --no-browser mine", "mine", "--ServerApp.port 8899 --no-browser"),
    ],
)
def test_lab_tells_its_folder_from_jupyters_options(cli, monkeypatch, words, folder, passed):
    opened = []
    monkeypatch.setattr(copies, "open_lab", lambda *arguments: opened.append(arguments))
    assert cli("lab", *words.split(), files={"mine/00-a.ipynb": ""})[0] == 0
    assert opened == [(Path(folder), passed.split())]


@linux
def test_a_failed_save_names_the_folder_and_keeps_the_table(tmp_path):
    (tmp_path / "a.txt").write_text("a" * 2000)
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh"]  # no file may pass 1 KB
    command = [*limited, *MRLAB, "run", "topn", "a.txt", "--output", "out"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "a" * 2000 + "\t1\n")
    assert done.stderr == f"mrlab: Can't write the folder out: {os.strerror(errno.EFBIG)}.\n"
    assert [path.name for path in tmp_path.iterdir()] == ["a.txt"]


@linux
@pytest.mark.parametrize(
    ("to", "cause"), [(">/dev/full", "No space left"), (">&-", "it is closed")]
)
def test_a_failed_print_names_standard_output(to, cause):
    command = ["sh", "-c", f'exec "$@" {to}', "sh", *MRLAB, "run", "topn", mrlab.corpus("tiny")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"Can't write to standard output: {cause}" in done.stderr


WAITS = """
    def mapper_init(self):
        import time
        open(os.environ["STARTED"], "w").close()
        while not os.path.exists(os.environ["STARTED"] + ".go"): time.sleep(0.05)
    def mapper(self, _, line): pass
"""


@pytest.fixture
def waiting(job, tmp_path):
    """Start `mrlab run` in a process group of its own, and wait until a task has begun."""
    processes = []

    def start(lines=1, prefix=()):
        (tmp_path / "a.txt").write_text(("a" * 999 + "\n") * lines)
        (tmp_path / "temp").mkdir()
        variables = {"TMPDIR": str(tmp_path / "temp"), "STARTED": str(tmp_path / "started")}
        process = psutil.Popen(
            ["env", "--default-signal", *prefix, *MRLAB, "run", job(WAITS), tmp_path / "a.txt"],
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        processes.append(process)
        while not (tmp_path / "started").exists():
            assert process.poll() is None
            time.sleep(0.05)
        return process

    yield start
    for process in processes:
        if process.is_running():
            process.kill()


@linux
@pytest.mark.parametrize(
    ("name", "lines", "group"),
    [("SIGTERM", 1, False), ("SIGTERM", 400, False), ("SIGTERM", 400, True), ("SIGHUP", 400, True)],
)
def test_a_signal_leaves_no_folder_and_no_worker(waiting, tmp_path, name, lines, group):
    process, number = waiting(lines), getattr(signal, name)  # 400 lines are enough for workers
    workers = process.children()
    assert list((tmp_path / "temp").iterdir())
    (os.killpg if group else os.kill)(process.pid, number)
    assert process.communicate(timeout=120) == (b"", b"mrlab: stopped by a signal\n")
    assert process.returncode == 128 + number
    assert not list((tmp_path / "temp").iterdir())
    assert not any(worker.is_running() for worker in workers)


@linux
def test_under_nohup_a_run_outlives_its_terminal(waiting, tmp_path):
    process = waiting(prefix=["nohup"])
    process.send_signal(signal.SIGHUP)
    (tmp_path / "started.go").touch()
    process.communicate(timeout=120)
    assert process.returncode == 0


LOOPS = """\
import os, time
os.fork()  # what a script starts must end too
open(os.path.join(os.environ["STARTED"], str(os.getpid())), "w").close()
while True: time.sleep(0.05)
"""


@linux
@pytest.mark.parametrize(
    "words", ["streaming -input a.txt -output out -mapper m.py", "run job.py a.txt --files m.py"]
)
def test_no_script_outlives_a_kill(job, tmp_path, words):
    job("def mapper_cmd(self): return 'python3 m.py'")
    (tmp_path / "a.txt").write_text("a")
    (tmp_path / "m.py").write_text(LOOPS)
    (started := tmp_path / "started").mkdir()
    variables = os.environ | {"STARTED": str(started), "TMPDIR": str(tmp_path)}
    process = psutil.Popen([*MRLAB, *words.split()], cwd=tmp_path, env=variables)
    while len(list(started.iterdir())) < 2:
        assert process.poll() is None
        time.sleep(0.05)
    left = process.children(recursive=True)
    assert {int(file.name) for file in started.iterdir()} <= {each.pid for each in left}
    process.kill()
    process.wait()
    for _ in range(600):
        if left := [each for each in left if is_alive(each)]:
            time.sleep(0.1)
    for each in left:
        each.kill()
    assert not left


def is_alive(process):
    """A container's first process may never collect one that has ended."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


texts = st.text('a月 "\t[', max_size=3)
values = st.recursive(texts | st.none() | st.floats() | st.integers(), st.lists, max_leaves=3)


@settings(max_examples=60)
@given(st.lists(st.tuples(values, values), max_size=3), st.booleans())
def test_a_row_has_text_as_it_is_and_all_else_as_json(cli, job, pairs, escaped):
    def cell(value):
        is_plain = isinstance(value, str) and "\t" not in value
        return value if is_plain else json.dumps(value, ensure_ascii=False)

    path = job(f"""
        from mrlab.text import ReadableJSONProtocol
        INPUT_PROTOCOL = JSONValueProtocol
        OUTPUT_PROTOCOL = {"JSONProtocol" if escaped else "ReadableJSONProtocol"}
        def mapper(self, _, pairs): return pairs
    """)
    status, rows, _ = cli("run", path, "a.txt", files={"a.txt": json.dumps(pairs)})
    assert (status, rows) == (0, [list(map(cell, pair)) for pair in pairs])


def test_files_and_jobconf_reach_a_job_and_a_recipe(cli, job):
    path = job("def reducer(self, _, lines): yield open('b').read(), open('c.txt').read()")
    options = ("--files", "a.txt#b,c.txt", "--jobconf", "mapreduce.job.reduces=3")
    files = {"a.txt": "a", "c.txt": "c"}
    assert cli("run", path, "a.txt", *options, "--output", "out", files=files)[1] == [["a", "c"]]
    assert len(list(Path("out").glob("part-*"))) == 3
    assert cli("run", "tfidf", "d.txt", "-D", "my.name=1", files={"d.txt": "1\tcat"})[0] == 0
