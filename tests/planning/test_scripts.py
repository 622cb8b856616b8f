"""Plain Streaming scripts in the simulator. tests/hadoop/test_scripts.py runs them on Hadoop."""

import gzip
import re
import tarfile
from pathlib import Path

import psutil
import pytest

import mrlab
import script_jobs
from mrlab.cli.paths import listed
from mrlab.errors import InputError, JobError, NotModelledError
from mrlab.planning.scripts import split_words
from mrlab.simulator.runtime import command, workers
from systems import gnu_tools, unix_tools

IO = ("-input", "book.txt", "-output", "out")
BOOK = {"book.txt": "b 2\na 1\n"}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def output():
    return [part.read_text("utf-8") for part in sorted(Path("out").glob("part-*"))]


def run(job, text="b 2\na 1\n", **options):
    return mrlab.run(job, mrlab.lines(text), **options)


def test_a_line_from_a_tutorial(cli):
    status, rows, err = cli("streaming", *script_jobs.OPTIONS, *IO, files=script_jobs.FILES)
    assert (status, rows) == (0, [])
    assert len(output()) == 3 and Path("out/_SUCCESS").exists()
    assert sorted("".join(output()).splitlines()) == script_jobs.COUNTS
    assert "Mine\n\tLines=3\n" in err and "Warning" not in err and "reporter" not in err


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        pytest.param(
            "-mapper /bin/cat -reducer wc", ["      2       4      10\t\n"], marks=gnu_tools
        ),
        ("-mapper /bin/cat -reducer /bin/cat", ["a 1\t\nb 2\t\n"]),
        ("-reducer cat", ["a 1\t\nb 2\t\n"]),
        ("-mapper cat", ["a 1\t\nb 2\t\n"]),
        ("-mapper cat -reducer org.apache.hadoop.mapred.lib.IdentityReducer", ["a 1\t\nb 2\t\n"]),
        ("-mapper cat -reducer NONE -numReduceTasks 2 -D mapred.map.tasks=1", ["b 2\t\na 1\t\n"]),
        ("-mapper cat -reducer false -jobconf mapred.reduce.tasks=0", ["b 2\t\na 1\t\n", ""]),
        ("--mapper cat -Dmapreduce.job.reduces=5 -numReduceTasks 1 -verbose", ["a 1\t\nb 2\t\n"]),
        ("-mapper cat -inputformat org.apache.hadoop.mapred.TextInputFormat", ["a 1\t\nb 2\t\n"]),
    ],
)
def test_hadoops_options_and_old_spellings(cli, words, parts):
    assert cli("streaming", *IO, *words.split(), files=BOOK)[0] == 0
    assert output() == parts


@pytest.mark.parametrize("script", ["m.py", "./m.py", "code/m.py", "{folder}/code/m.py"])
@pytest.mark.parametrize("start", ["", "python ", "/usr/local/none/bin/python3 "])
def test_a_script_is_found_as_tutorials_name_it(cli, tmp_path, start, script):
    """It has a BOM, Windows' line ends, no right to be executed, and a Python that is not there."""
    text = "\ufeff#!/opt/none/python\r\nimport sys\r\nfor line in sys.stdin: print(line[0])\r\n"
    sent = "m.py" if script == "./m.py" else "code/m.py"
    mapper = f'{start}"{script.format(folder=tmp_path)}"'  # the folder's name may hold a space
    status, _, err = cli(
        "streaming", *IO, "-file", sent, "-mapper", mapper, files=BOOK | {sent: text}
    )
    assert (status, output()) == (0, ["a\t\nb\t\n"]) and "Warning" not in err


@unix_tools
def test_a_shell_script_from_windows(cli):
    files = BOOK | {"m.sh": "\ufeffcut -c1\r\necho done\r\n"}
    words = ("-mapper", "sh m.sh", "-D", "mapred.map.tasks=1")
    status, _, err = cli("streaming", *IO, *words, files=files)
    assert (status, output()) == (0, ["a\t\nb\t\ndone\t\n"])
    assert "Hadoop's own command would need: -files m.sh" in err


def test_inputs_as_patterns_and_lists(cli):
    files = {"in/a.txt": "a", "in/b.txt": "b", "in/_log.txt": "no", "c,[1].txt": "c", "d": "d"}
    files["e.gz"] = gzip.compress(b"e")
    inputs = ("-input", "in/*", "c,[1].txt", "-input", "d,e.gz")
    assert cli("streaming", *inputs, "-output", "out", "-mapper", "cat", files=files)[0] == 0
    assert output() == ["a\t\nb\t\nc\t\nd\t\ne\t\n"]


def test_archives_and_renamed_files(cli):
    Path("names.txt").write_bytes(b"from the archive\n")
    with tarfile.open("a.tgz", "w:gz") as archive:
        archive.add("names.txt")
    words = ("-archives", "a.tgz#deps", "-files", "book.txt#other", "-D", "mapred.map.tasks=1")
    assert (
        cli("streaming", *IO, *words, "-mapper", "cat - deps/names.txt other", files=BOOK)[0] == 0
    )
    assert output() == ["a 1\t\n" * 2 + "b 2\t\n" * 2 + "from the archive\t\n"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("-output", "out", "-mapper", "cat"), "-input is missing"),
        ((*IO, "-reducer", "NONE"), "no mapper.* --engine hadoop.* the mapper is cat"),
        ((*IO, "-mapper", "cat", "-reducer", "AgGregate"), "Java code for aggregate"),
        ((*IO, "-mapper", "cat", "-files", "hdfs:///a#b"), "hdfs:// side files"),
        ((*IO, "-mapper", "cat", "-partitioner", "old.py"), "Java class.* -D mapreduce.partition"),
        ((*IO, "-mapper", "cat", "-partitioner", "python3 old"), "partitioner is a Java class"),
        ((*IO, "-mapper", "cat", "-inputformat", "old.py"), "is a Java class, and 'old.py'"),
        ((*IO, "-mapper", "cat", "-D", "mapred.output.compress=true"), "not model the setting"),
        ((*IO, "-mapper", "cat", "-lazyOutput"), "does not take -lazyOutput"),
        ((*IO, "-mapper", "cat", "-files", "none.txt"), "Can't read the side file .*none.txt"),
        ((*IO, "-mapper", "cat", "-numReduceTasks", "two"), "must be a whole number"),
        ((*IO, "-mapper", "cat", "-reducer", "aggregate"), "Java code for aggregate"),
        ((*IO, "-mapper", "wide.py"), "wide.py has a syntax error.\nLine 1 has the Chinese"),
        ((*IO, "-mapper", "m.pl"), "first line of m.pl asks for no-perl"),
        ((*IO, "-mapper", "python3 none.py"), "sees only the files sent.* with -files"),
        ((*IO, "-mapper", "python3 old.py"), 'File "old.py", line 1(.|\n)*Missing parentheses'),
        pytest.param(
            (*IO, "-mapper", "grep z"), "stream.non.zero.exit.is.failure=false", marks=unix_tools
        ),
        (("-input", "book.txt", "-output", "old.py", "-mapper", "cat"), "already exists"),
        (("-input", "none*", "-output", "out", "-mapper", "cat"), "no file or folder named"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_folder(cli, words, said):
    files = BOOK | {"m.pl": "#!/usr/bin/env no-perl\n", "old.py": "print 'a'\n"}
    files["wide.py"] = "print(1，2)\n"
    status, _, err = cli("streaming", *words, files=files)
    assert status == 1 and re.search(said, err) and not Path("out").exists()


@pytest.mark.parametrize("name", script_jobs.FAULTS)
def test_a_fault_gets_a_clear_message_and_leaves_no_process(name):
    before = set(psutil.Process().children(recursive=True))
    with pytest.raises(JobError, match=script_jobs.FAULTS[name][1]):
        script_jobs.fail(name)
    psutil.wait_procs(set(psutil.Process().children(recursive=True)) - before, timeout=10)
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.parametrize(
    ("stream", "said"), [("stdout", "lines, far more"), ("stderr", "to standard error")]
)
def test_endless_output_is_stopped(stream, said, monkeypatch):
    Path("m.py").write_text(f"import sys\nwhile True: sys.{stream}.write('y\\n' * 1000)")
    monkeypatch.setattr(command, "MOST_LOG", 10_000)
    monkeypatch.setattr(command, "MOST_RECORDS", 10_000)
    with pytest.raises(JobError, match=said):
        run(mrlab.streaming("m.py"))


def test_a_small_input_may_stay_unread_with_a_warning(capsys):
    job = mrlab.streaming("python3 -c 'import os; os.write(1, os.read(0, 1))'")
    assert run(job, "a 1\nb 2\nc 3\nd 4\n").pairs == [("a", ""), ("d", "")]
    assert capsys.readouterr().err.count("ended before it had read all its input") == 1


def test_a_script_that_opens_the_input_itself_would_count_it_twice():
    Path("book.txt").write_text("a\nb\nc\nd\n")
    Path("m.py").write_text("print(open('book.txt').read(), end='')")
    job = mrlab.streaming("m.py", files="book.txt")
    with pytest.raises(JobError, match="read none of its input.*sys.stdin.read"):
        mrlab.run(job, "book.txt")
    Path("m.py").write_text("import sys; sys.stdin.read(); print('meant')")
    assert mrlab.run(job, "book.txt").pairs == [("meant", "")] * 2


def test_an_exit_status_may_be_allowed():
    job = mrlab.streaming("python3 -c exit(1)", jobconf={"stream.non.zero.exit.is.failure": False})
    assert run(job).pairs == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("cut -d' '  -f1", ["cut", "-d", " ", "-f1"]),
        (r"""awk '{print $1"\t"}' "it's" a\b""", ["awk", r'{print $1"\t"}', "it's", r"a\b"]),
    ],
)
def test_a_command_is_cut_as_hadoop_cuts_it(text, words):
    assert split_words("mapper", text) == words


@pytest.mark.parametrize("sign", ["|", ">", "&&"])
def test_a_shells_sign_is_an_argument_only_in_quotes(sign):
    with pytest.raises(InputError, match="no shell"):
        mrlab.streaming(f"m.py {sign} sort")
    assert split_words("mapper", f"m.py '{sign}'") == ["m.py", sign]


@pytest.mark.parametrize("arguments", [{"mapper": print}, {"mapper": " "}, {"files": {"a": "b"}}])
def test_what_is_no_command_or_list_is_refused(arguments):
    with pytest.raises(InputError):
        mrlab.streaming(**{"mapper": "cat"} | arguments)


def test_a_job_reads_its_scripts_at_each_run_and_from_its_own_folder(tmp_path, monkeypatch):
    job = mrlab.streaming("python3 m.py", jobconf={"mapreduce.job.maps": 1})
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    (tmp_path / "m.py").write_text("import helper, sys; sys.stdin.read(); print(helper.WORD)")
    for word in ("one", "two"):
        (tmp_path / "helper.py").write_text(f"WORD = {word!r}")
        assert run(job).pairs == [(word, "")]


def test_files_and_settings_of_a_run_reach_the_commands():
    Path("m.py").write_text(
        "import os\n"
        "print(input(), open('side.txt').read(), sep='\\n', end='')\n"
        "print(os.environ['my_top'], os.environ['A'])"
    )
    job = mrlab.streaming("m.py", cmdenv={"A": "two words"})
    result = run(job, "a", files={"side.txt": b"b\n"}, jobconf={"my.top": 3, "mapred.map.tasks": 1})
    assert [key for key, _ in result.pairs] == ["3 two words", "a", "b"]


@gnu_tools
def test_workers_give_the_same_result(monkeypatch):
    job, text = mrlab.streaming("tr ' ' '\\n'", "uniq -c"), "a b a\n" * 50
    alone = run(job, text)
    monkeypatch.setattr(workers, "LARGE_INPUT", 0)
    assert mrlab.compare(alone, run(job, text))
    assert alone.pairs == [("    100 a", ""), ("     50 b", "")]


def test_the_trace_shows_a_scripts_records():
    each_line = "import sys\nfor n, line in enumerate(sys.stdin, 1): print({}, sep='\\t')"
    Path("m.py").write_text(each_line.format("*reversed(line.split())"))
    Path("r.py").write_text(each_line.format("line.split()[0], n"))
    job = mrlab.streaming("m.py", "r.py")
    trace = run(job, "a x\nb y\nc x\n").trace
    assert trace.to_frame("reduce")[["key", "values"]].to_numpy().tolist() == [
        ["x", ["a", "c"]],
        ["y", ["b"]],
    ]
    assert list(trace.summary()["records_out"]) == [3, 3, 3]
    assert trace.follow("x")._repr_png_() and trace._repr_png_()


def test_a_java_class_is_left_to_hadoop():
    with pytest.raises(NotModelledError, match="IdentityMapper"):
        run(mrlab.streaming("org.apache.hadoop.mapred.lib.IdentityMapper"))


def test_a_script_given_to_run_points_to_streaming(cli):
    status, _, err = cli("run", "map.py", "book.txt", files=script_jobs.FILES)
    assert status == 1 and 'mrlab streaming -mapper "python3 map.py"' in err


def test_a_commands_output_is_read_with_the_jobs_protocol_or_as_text(job):
    mapper = "def mapper(self, _, line): yield line, [1]\n"
    assert run(job(mapper + "def reducer_cmd(self): return 'cat'"), "a").pairs == [("a", [1])]
    count = "def reducer_cmd(self): return ['python3', '-c', 'print(len(list(open(0))))']"
    assert run(job(mapper + count), "a").pairs == [("1", "")]


@unix_tools
def test_a_filter_that_is_missing_does_not_pass_for_an_empty_one(job):
    with pytest.raises(JobError, match="failed in the command `no-grep a`"):
        run(job("def mapper_pre_filter(self): return 'no-grep a'"))


@unix_tools
@pytest.mark.parametrize("text", ["grep -E '(a'", "false"])
def test_a_filter_that_fails_stops_the_job(job, text):
    with pytest.raises(JobError, match="ended with the exit status"):
        run(job(f"def mapper_pre_filter(self): return {text!r}"))


@unix_tools
@pytest.mark.parametrize("text", ["grep z", "cut -c1 | grep -i z"])
def test_a_filter_may_find_nothing(job, text):
    assert run(job(f"def mapper_pre_filter(self): return {text!r}")).pairs == []


@unix_tools
def test_a_filtered_line_is_given_no_number(job):
    body = "def mapper_pre_filter(self): return 'grep a'\ndef mapper(self, _, line): yield 1 / 0"
    with pytest.raises(JobError, match="failed on a line from its pre-filter"):
        run(job(body))


def test_mapper_raw_reads_any_bytes(job):
    Path("a.bin.gz").write_bytes(gzip.compress(b"\xff\r\n\0"))
    body = "def mapper_raw(self, path, uri): yield path[-4:], list(open(path, 'rb').read())"
    assert mrlab.run(job(body), "a.bin.gz").pairs == [(".bin", [255, 13, 10, 0])]
    assert mrlab.audit(job(body), "a.bin.gz")


IN_FOLDERS = {
    "book.txt": "a b a\nc a b\n",
    "map/main.py": "import sys, util\nfor word in sys.stdin.read().split(): util.show(word)",
    "map/util.py": "def show(word): print(word, 1, sep='\\t')",
    "reduce/main.py": "import sys, util\nutil.show([line[0] for line in sys.stdin])",
    "reduce/util.py": "def show(all): [print(w, all.count(w), sep='\\t') for w in sorted({*all})]",
}
BOTH_MAINS = ("-mapper", "python3 map/main.py", "-reducer", "python3 ./reduce/main.py")


def test_a_path_inside_a_sent_folder_stays_as_it_is(cli):
    status, _, err = cli("streaming", *IO, "-files", "map,reduce", *BOTH_MAINS, files=IN_FOLDERS)
    assert (status, output()) == (0, ["a\t3\nb\t2\nc\t1\n"]) and "Warning" not in err


@pytest.mark.parametrize("sent", ["book.txt", "map/main.py", "map/main.py,reduce/main.py"])
def test_two_scripts_of_one_name_never_become_one(cli, sent):
    status, _, err = cli("streaming", *IO, "-files", sent, *BOTH_MAINS, files=IN_FOLDERS)
    assert status == 1 and re.search("both be main.py.* with -files|are named 'main.py'", err)


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("logs/[^a].txt", "bc"),
        ("logs/[!a-b].txt", "c"),
        ("logs/{a,c,none}.txt", "ac"),
        ("{logs/{a,b},more/d}.txt,logs/c.txt", "abcd"),
        ("logs/{a,[ab]}.tx?", "ab"),
        ("logs/{a}.txt", "a"),
        ("*/*", "abcde"),
        ("m*", "de"),
        ("more/{1}.txt", "e"),  # a real name is itself
        pytest.param(r"mor?/\{1\}.txt", "e", marks=unix_tools),
    ],
)
def test_a_pattern_means_what_it_means_to_hadoop(cli, pattern, found):
    files = {f"logs/{name}.txt": name for name in "abc"} | {"more/d.txt": "d", "more/{1}.txt": "e"}
    files |= {"logs/_x.txt": "hidden", "logs/.y.txt": "hidden"}
    status, rows, _ = cli("run", "wordcount", *listed([pattern]), files=files)
    assert (status, "".join(word for word, _ in rows)) == (0, found)


def test_settings_that_cannot_change_the_output_are_taken(cli):
    settings = ["mapred.child.java.opts=-Xmx512m", "mapreduce.reduce.shuffle.parallelcopies=9"]
    settings += ["mapreduce.output.fileoutputformat.compress=false", "mapred.job.priority=HIGH"]
    settings += ["mapred.output.compress=False", "dfs.block.size=134217728"]
    words = [f"-D{setting}" for setting in settings]
    assert cli("streaming", *words, *IO, "-mapper", "cat", files=BOOK)[0] == 0
    assert output() == ["a 1\t\nb 2\t\n"]


def test_only_the_first_split_has_the_header():
    Path("m.py").write_text(
        "import csv, sys\nfor row in csv.DictReader(sys.stdin): print(row['town'])"
    )
    text = "town,rain\n" + "oslo,1\n" * 6
    with pytest.raises(JobError, match="KeyError: 'town'\n.*Only the first split has the header"):
        run(mrlab.streaming("m.py"), text)
    with pytest.raises(JobError, match="KeyError: 'town'$"):  # here the header is not the cause
        run(mrlab.streaming("m.py"), text.replace("town", "city"))


def test_the_terminal_audits_scripts(cli):
    files = BOOK | {"r.py": "import sys; print(len(sys.stdin.readlines()))"}
    status, rows, _ = cli("audit", "-input", "book.txt", "-mapper", "cat", files=files)
    assert (status, rows[0]) == (0, ["The audit of Streaming found nothing."])
    status, rows, _ = cli("audit", *IO, "-mapper", "cat", "-reducer", "r.py")
    assert status == 1 and "reducer" in str(rows) and not Path("out").exists()
